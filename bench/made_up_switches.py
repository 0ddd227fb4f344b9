"""Terminal logs of a made-up site's switches: Brocade in fabric A, and Cisco in B."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from made_up_site import Port, Site, colons

Outputs = dict[str, str]


def switch_wwn(fabric: int, switch: int) -> str:
    return colons((0x1000_C4F5_7C00_0000, 0x2000_00DE_FB00_0000)[fabric] + switch * 256)


def cfgshow(site: Site) -> Iterator[str]:
    zones = site.zones(0)
    yield "Defined configuration:\n cfg:\tprod\n\t\t" + ";\n\t\t".join(zones)
    for name, members in zones.items():
        yield f" zone:\t{name}\n\t\t" + ";\n\t\t".join(port.name for port in members)
    for port in site.ports(0):
        yield f" alias:\t{port.name}\n\t\t{port.wwpn}"
    yield "\nEffective configuration:"
    if site.zoning == "open":
        yield " No Effective configuration: (All Access)"
        return
    yield " cfg:\tprod"
    for name, members in zones.items():
        yield f" zone:\t{name}\n\t\t" + "\n\t\t".join(port.wwpn for port in members)


def switchshow(site: Site, switch: int, ports: list[Port]) -> Iterator[str]:
    yield f"switchName:\ta{switch}\nswitchType:\t162.0\nswitchState:\tOnline\nswitchMode:\tNative"
    yield f"switchDomain:\t{switch + 1}\nswitchWwn:\t{switch_wwn(0, switch)}"
    yield f"zoning:\t\t{'OFF' if site.zoning == 'open' else 'ON (prod)'}\nFabric Name:\tA\n"
    yield "Index Port Address  Media Speed   State       Proto\n" + "=" * 50
    online = "id    N32     Online      FC "
    for own, other, _ in site.links(switch):
        far = f'{switch_wwn(0, other)} "a{other}"'
        yield f"{own:4} {own:4}  {switch + 1:02x}{own:02x}00   {online} E-Port  {far}"
    for port in ports:
        yield f"{port.index:4} {port.index:4}  {port.address}   {online} F-Port  {port.wwpn}"


def nsshow(ports: list[Port]) -> Iterator[str]:
    yield "{\n Type Pid    COS     PortName                NodeName                 TTL(sec)"
    for port in ports:
        yield f" N    {port.address};      3;{port.wwpn};{port.wwnn}; na\n    FC4s: FCP"
        if port.symbolic_name:
            yield f'    NodeSymb: [{len(port.symbolic_name)}] "{port.symbolic_name}"'
        yield f"    Device type: Physical {'Target' if port.is_target else 'Initiator'}"
        yield f"    Port Index: {port.index}"
    yield f"The Local Name Server has {len(ports)} entries }}"


def brocade(site: Site) -> Iterator[tuple[Outputs, Outputs]]:
    """For each switch, what is its own and what it shares with its fabric."""
    members = "".join(
        f'{n + 1:3}: fffc{n + 1:02x} {switch_wwn(0, n)} 192.0.2.{n + 1} 0.0.0.0 "a{n}"\n'
        for n in range(site.switches)
    )
    shared = {
        "fabricshow": "Switch ID   Worldwide Name          Enet IP Addr    FC IP Addr      Name\n"
        f"{'-' * 73}\n{members}\nThe Fabric has {site.switches} switches\nFabric Name: A",
        "cfgshow": "\n".join(cfgshow(site)),
        "defzone --show": "Default Zone Access Mode\n\tcommitted - "
        f"{'All' if site.zoning == 'open' else 'No'} Access\n\ttransaction - No Transaction",
    }
    for switch, ports in enumerate(site.ports_by_switch(0)):
        links = (
            f"{n:3}: {own:2}-> {far:2} {switch_wwn(0, other)} {other + 1:3} a{other} "
            "sp: 32.000G bw: 32.000G"
            for n, (own, other, far) in enumerate(site.links(switch), 1)
        )
        outputs = {
            "version": "Fabric OS:  v9.1.1c",
            "switchshow": "\n".join(switchshow(site, switch, ports)),
            "islshow": "\n".join(links),
            "nsshow -t": "\n".join(nsshow(ports)),
        }
        yield outputs, shared


def interface(index: int) -> str:
    return f"fc{index // 48 + 1}/{index % 48 + 1}"


def running_config(site: Site) -> Iterator[str]:
    zones = site.zones(1)
    yield "version 9.4(2)\ndevice-alias mode enhanced\ndevice-alias database"
    yield from (f"  device-alias name {port.name} pwwn {port.wwpn}" for port in site.ports(1))
    yield "device-alias commit"
    if site.zoning == "open":
        yield "zone default-zone permit vsan 20"
    for section in ("Active", "Full"):
        yield f"!{section} Zone Database Section for vsan 20"
        for name, members in zones.items():
            yield f"zone name {name} vsan 20"
            yield from (f"    member device-alias {port.name}" for port in members)
        yield "zoneset name prod vsan 20"
        yield from (f"    member {name}" for name in zones)
        if section == "Active":
            yield "zoneset activate name prod vsan 20\ndo clear zone database vsan 20"
    yield "interface mgmt0"


def fcns(ports: list[Port]) -> Iterator[str]:
    for port in ports:
        yield f"{'-' * 24}\nVSAN:20    FCID:0x{port.address}\n{'-' * 24}"
        yield f"port-wwn (vendor)           :{port.wwpn}\nnode-wwn                    :{port.wwnn}"
        yield f"fc4-types:fc4_features      :scsi-fcp:{'target' if port.is_target else 'init'}"
        yield f"symbolic-node-name          :{port.symbolic_name}"
        yield f"connected interface         :{interface(port.index)}"
        yield f"switch name (IP address)    :b{port.switch} (198.51.100.{port.switch + 1})"
    yield f"\nTotal number of entries = {len(ports)}"


def cisco(site: Site) -> Iterator[tuple[Outputs, Outputs]]:
    shared = {
        "show running-config": "\n".join(running_config(site)),
        "show fcns database detail": "\n".join(fcns(site.ports(1))),
    }
    rule = "-" * 79
    for switch, ports in enumerate(site.ports_by_switch(1)):
        modes = [(own, "E") for own, _, _ in site.links(switch)] + [(p.index, "F") for p in ports]
        brief = "\n".join(
            f"{interface(n):11} 20     {mode}      off     up           swl    {mode}     32     --"
            for n, mode in modes
        )
        links = "\n".join(
            f"{interface(own):>17}  0x{other + 1:02x}({other + 1}) {interface(far):>16}  "
            f"198.51.100.{other + 1}(b{other})"
            for own, other, far in site.links(switch)
        )
        outputs = {
            "show wwn switch": f"Switch WWN is {switch_wwn(1, switch)}",
            "show interface brief": f"{rule}\nInterface  Vsan   Admin  Admin   Status       SFP    "
            f"Oper  Oper   Port\n{rule}\n{brief}",
            "show topology": f"FC Topology for VSAN 20 :\n{rule}\n       Interface  Peer Domain "
            f"Peer Interface     Peer IP Address(Switch Name)\n{rule}\n{links}",
        }
        yield outputs, shared


def session(prompt: str, outputs: Outputs) -> str:
    typed = "".join(f"{prompt}{command}\n{output}\n" for command, output in outputs.items())
    return f"{typed}{prompt}exit\n"


def write_switches(folder: Path, site: Site, zoning_in_each: bool = False) -> None:
    for prompt, switches in (("a{}:admin> ", brocade(site)), ("b{}# ", cisco(site))):
        for switch, (own, shared) in enumerate(switches):
            outputs = own | shared if zoning_in_each or switch == 0 else own
            log = session(prompt.format(switch), outputs)
            (folder / f"{prompt[0]}{switch}.log").write_text(log)


def write_support_dump(folder: Path, megabytes: int, vendor: str) -> None:
    """The first switch's outputs, around megabytes of traces that say nothing of the SAN."""
    site = Site(1000)
    write_switches(folder, site)
    if vendor == "brocade":
        name, start, title = "a0", "a0:admin> supportshow", "/fabos/cliexec/{} :"
        (own, shared), trace = next(brocade(site)), "portlogdump"
    else:
        name, start, title = "b0", "b0# show tech-support details", "`{}`"
        (own, shared), trace = next(cisco(site)), "show port internal event-history errors"
    lines = "".join(
        f"02:10:{n % 60:02}.{n % 997:03}  PORT      Rx3    {n % 48:3}   40  "
        f"22fffffc,{n * 7919:08x},{n:04x}ffff,01000000\n"
        for n in range(13_000)
    )[:1_000_000].rpartition("\n")[0]
    with open(folder / f"{name}.log", "w") as log:
        print(start, file=log)
        traces = [(trace, lines)] * megabytes
        for command, output in [*own.items(), *traces, *shared.items()]:
            print(title.format(command), output, sep="\n", file=log)
        print(start.split()[0], "exit", file=log)


def write_vsans(file: Path, vsans: int) -> None:
    """A zone in each, and no logins, so that much is unknown."""
    site = Site(vsans)
    sections = (
        f"!Active Zone Database Section for vsan {vsan}\nzone name {name} vsan {vsan}\n"
        + "".join(f"    member pwwn {port.wwpn}\n" for port in members)
        + f"zoneset name prod vsan {vsan}\n    member {name}\nzoneset activate name prod vsan {vsan}"
        for vsan, (name, members) in enumerate(site.zones(1).items(), 2)
    )
    file.write_text(session("b0# ", {"show running-config": "\n".join(sections)}))


def write_counters(folder: Path, site: Site, readings: int) -> None:
    """Fabric A's port counters, every five minutes. One port in fifty has CRC errors."""
    for switch, ports in enumerate(site.ports_by_switch(0)):
        with open(folder / f"a{switch}.log", "w") as log:
            for step in range(readings):
                hour, minute = divmod(step * 5, 60)
                outputs = {"date": f"Sat Mar 14 {hour:02}:{minute:02}:00 UTC 2026"} | {
                    f"portstatsshow {port.index}": f"stat_ftx  {step * 4_100_000}  Frames\n"
                    f"tim_txcrd_z  {step * 24_000}  Time TX Credit Zero (2.5Us ticks)\n"
                    f"er_crc  {step * 90 * (port.wwn // 16 % 50 == 0)}  Frames with CRC errors"
                    for port in ports
                }
                log.write(session(f"a{switch}:admin> ", outputs))


def write_events(file: Path, events: int) -> None:
    entries = (
        f"2026/03/{n // 86_400 + 1:02}-{n // 3600 % 24:02}:{n // 60 % 60:02}:{n % 60:02}, "
        f"[AN-{1000 + n * n % 41}], {n + 1}, FID 128, WARNING, a0, Timeout on port {n % 48}.\n"
        for n in range(events)
    )
    file.write_text(session("a0:admin> ", {"errdump": "\n".join(entries)}))
