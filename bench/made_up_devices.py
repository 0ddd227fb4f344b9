"""Terminal logs of a made-up site's hosts and arrays."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from made_up_site import HOSTS_A_CLUSTER, Port, Site
from made_up_switches import Outputs, session


def wwid(volume: int) -> str:
    return f"624a93700123456789abcdef{volume:08x}"


def paths(site: Site, host: int) -> Iterator[tuple[int, int, Port, Port]]:
    for fabric in range(2):
        for node, target in enumerate(site.targets(site.array_of(host), fabric)):
            yield fabric, node, site.initiator(host, fabric), target


def disk_name(number: int) -> str:
    return (disk_name(number // 26 - 1) if number >= 26 else "sd") + chr(ord("a") + number % 26)


def linux(site: Site, host: int) -> str:
    adapters = "".join(
        f'  Class Device = "host{fabric}"\n    port_state          = "Online"\n'
        f'    port_name           = "0x{site.initiator(host, fabric).wwn:016x}"\n\n'
        for fabric in range(2)
    )
    maps, routes = [], list(paths(site, host))
    for lun, volume in enumerate(site.volumes_of(host)):
        maps.append(
            f"v{volume} (3{wwid(volume)}) dm-{lun} PURE,FlashArray\n"
            "size=2.0T features='0' hwhandler='1 alua' wp=rw\n"
            "`-+- policy='service-time 0' prio=50 status=active"
        )
        for disk, (fabric, node, _, _) in enumerate(routes, lun * len(routes)):
            branch = "`" if fabric and node else "|"
            maps.append(
                f"  {branch}- {fabric}:0:{node}:{lun} {disk_name(disk)} 8:{disk} active ready running"
            )
    outputs = {
        "cat /etc/os-release": 'NAME="Red Hat Enterprise Linux"\nID="rhel"\nVERSION_ID="9.4"',
        "systool -c fc_host -v": f'Class = "fc_host"\n\n{adapters}',
        "multipath -ll": "\n".join(maps),
    }
    return session(f"[root@host{host} ~]# ", outputs)


def esxi(site: Site, host: int) -> str:
    volumes = [(lun, f"naa.{wwid(volume)}") for lun, volume in enumerate(site.volumes_of(host))]
    routes = list(paths(site, host))
    outputs = {
        "esxcli storage san fc list": "\n".join(
            f"   Adapter: vmhba{fabric}\n   Port Name: {site.initiator(host, fabric).wwpn}\n"
            "   Port State: ONLINE\n"
            for fabric in range(2)
        ),
        "esxcli storage nmp device list": "\n".join(
            f"{name}\n   Device Display Name: PURE Fibre Channel Disk ({name})\n"
            "   Storage Array Type: VMW_SATP_ALUA\n   Path Selection Policy: VMW_PSP_RR\n"
            f"   Working Paths: vmhba0:C0:T0:L{lun}, vmhba1:C0:T0:L{lun}\n   Is USB: false\n"
            for lun, name in volumes
        ),
        "esxcli storage nmp path list": "\n".join(
            f"fc.{own.wwn:x}:{own.wwn:x}-fc.{far.wwn:x}:{far.wwn:x}-{name}\n"
            f"   Runtime Name: vmhba{fabric}:C0:T{node}:L{lun}\n   Device: {name}\n"
            "   Group State: active\n   Storage Array Type Path Config: {TPG_state=AO}\n"
            for lun, name in volumes
            for fabric, node, own, far in routes
        ),
    }
    return session(f"[root@host{host}:~] ", outputs)


def table(header: str, rows: Iterable[Sequence[object]]) -> str:
    lines = [header.split(","), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def blocks(keys: str, rows: Iterable[Sequence[object]]) -> str:
    return "".join(
        "\n"
        + "".join(f"{key:>22}: {cell}\n" for key, cell in zip(keys.split(","), row, strict=True))
        for row in rows
    )


class Array:
    def __init__(self, site: Site, number: int) -> None:
        self.name = f"array{number}"
        self.ports = [(n, f, p) for f in range(2) for n, p in enumerate(site.targets(number, f))]
        self.hosts = {h: [site.initiator(h, f) for f in range(2)] for h in site.hosts_of(number)}
        self.maps = [(h, *lun) for h in self.hosts for lun in enumerate(site.volumes_of(h))]
        self.volumes = sorted({volume for _, _, volume in self.maps})


def pure(array: Array) -> str:
    hosts = (
        (f"host{h}", p.wwpn, "-", f"cluster{h // HOSTS_A_CLUSTER}")
        if first
        else ("", p.wwpn, "", "")
        for h, ports in array.hosts.items()
        for first, p in zip((True, False), ports, strict=True)
    )
    outputs = {
        "pureport list": table(
            "Name,WWN,Portal,IQN", ((f"CT{n}.FC{f}", p.wwpn, "-", "-") for n, f, p in array.ports)
        ),
        "purehost list": table("Name,WWN,IQN,Host Group", hosts),
        "purevol list": table(
            "Name,Size,Serial", ((f"v{v}", "2T", wwid(v)[8:].upper()) for v in array.volumes)
        ),
        "purehost list --connect": table(
            "Name,LUN,Vol,Host Group", ((f"host{h}", n, f"v{v}", "-") for h, n, v in array.maps)
        ),
    }
    return session(f"pureuser@{array.name}> ", outputs)


def ibm(array: Array) -> str:
    outputs: Outputs = {
        "lssystem": f"id 00000204204070C4\nname {array.name}\ncode_level 8.6.0.4",
        "lsportfc": table(
            "id,fc_io_port_id,port_id,type,node_id,node_name,WWPN,status",
            (
                (n * 2 + f, f, f, "fc", n, f"node{n}", f"{p.wwn:X}", "active")
                for n, f, p in array.ports
            ),
        ),
        "lshost": table(
            "id,name,port_count,iogrp_count,status",
            ((h, f"host{h}", 2, 4, "online") for h in array.hosts),
        ),
        "lsvdisk": table(
            "id,name,IO_group_id,status,capacity,vdisk_UID",
            ((v, f"v{v}", 0, "online", "2.00TB", wwid(v).upper()) for v in array.volumes),
        ),
        "lshostvdiskmap": table(
            "id,name,SCSI_id,vdisk_id,vdisk_name,vdisk_UID",
            ((h, f"host{h}", n, v, f"v{v}", wwid(v).upper()) for h, n, v in array.maps),
        ),
    }
    for host, ports in array.hosts.items():
        logins = "".join(f"\nWWPN {port.wwn:X}\nstate active" for port in ports)
        outputs[f"lshost {host}"] = (
            f"id {host}\nname host{host}\nport_count 2\ntype generic\niogrp_count 4{logins}"
        )
    return session(f"IBM_FlashSystem:{array.name}:monitor>", outputs)


def netapp(array: Array) -> str:
    outputs = {
        "version": "NetApp Release 9.14.1P6: Thu Jun 13 12:04:12 UTC 2024",
        "network interface show -instance": blocks(
            "Vserver Name,Logical Interface Name,Data Protocol,Home Node,Home Port,FCP WWPN",
            (("san", p.name, "fcp", f"node{n}", f"{f}a", p.wwpn) for n, f, p in array.ports),
        ),
        "lun igroup show -instance": blocks(
            "Vserver Name,Igroup Name,Protocol,OS Type,Initiators",
            (
                ("san", f"host{h}", "fcp", "linux", f"{a.wwpn}\n{'':24}{b.wwpn}")
                for h, (a, b) in array.hosts.items()
            ),
        ),
        "lun show -instance": blocks(
            "Vserver Name,LUN Path,LUN Size,Serial Number (Hex),State",
            (("san", f"/vol/v{v}/lun", "2TB", wwid(v)[8:], "online") for v in array.volumes),
        ),
        "lun mapping show -instance": blocks(
            "Vserver Name,LUN Path,Igroup Name,LUN ID,Reporting Nodes",
            (("san", f"/vol/v{v}/lun", f"host{h}", n, "node0, node1") for h, n, v in array.maps),
        ),
    }
    return session(f"{array.name}::> ", outputs)


def hpe(array: Array) -> str:
    hosts = (
        (h, f"host{h}", "Generic-ALUA", f"{p.wwn:X}", "---")
        if first
        else ("", "", "", f"{p.wwn:X}", "---")
        for h, ports in array.hosts.items()
        for first, p in zip((True, False), ports, strict=True)
    )
    outputs = {
        "showport": table(
            "N:S:P,Mode,State,-Port_WWN/HW_Addr-,Type,Protocol",
            (
                (f"{n}:0:{f + 1}", "target", "ready", f"{p.wwn:X}", "host", "FC")
                for n, f, p in array.ports
            ),
        ),
        "showhost": table("Id,Name,Persona,-WWN/iSCSI_Name-,Port", hosts),
        "showvv -showcols Id,Name,VV_WWN,VSize_MB": table(
            "Id,Name,VV_WWN,VSize_MB", ((v, f"v{v}", wwid(v).upper(), 1024) for v in array.volumes)
        ),
        "showvlun -t": table(
            "Lun,VVName,HostName,-Host_WWN/iSCSI_Name-,Port,Type",
            ((n, f"v{v}", f"host{h}", "-" * 16, "---", "host") for h, n, v in array.maps),
        ),
    }
    return session(f"{array.name} cli% ", outputs)


def write_hosts(folder: Path, site: Site, log: Callable[[Site, int], str]) -> None:
    for host in range(site.hosts):
        (folder / f"host{host}.log").write_text(log(site, host))


def write_arrays(folder: Path, site: Site, log: Callable[[Array], str]) -> None:
    for number in range(site.arrays):
        (folder / f"array{number}.log").write_text(log(Array(site, number)))
