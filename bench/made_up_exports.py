"""Fabric A of a made-up site, as Brocade's REST interface and Redfish state it."""

from __future__ import annotations

import json
from pathlib import Path

from made_up_site import Port, Site
from made_up_switches import switch_wwn


def write_brocade_rest(folder: Path, site: Site) -> None:
    zones, ports = site.zones(0), site.ports(0)

    def listed(attribute: str) -> list[object]:
        return [
            {
                "zone-name": name,
                "member-entry": {"entry-name": [getattr(p, attribute) for p in own]},
            }
            for name, own in zones.items()
        ]

    answers = {
        "fibrechannel-switch": [{"name": switch_wwn(0, 0), "domain-id": 1}],
        "fibrechannel-name-server": [
            {
                "port-id": f"0x{port.address}",
                "port-name": port.wwpn,
                "node-symbolic-name": port.symbolic_name,
                "fc4-features": "FCP-Target" if port.is_target else "FCP-Initiator",
            }
            for port in ports
        ],
        "defined-configuration": {
            "cfg": [{"cfg-name": "prod", "member-zone": {"zone-name": list(zones)}}],
            "zone": listed("name"),
            "alias": [
                {"alias-name": port.name, "member-entry": {"alias-entry-name": [port.wwpn]}}
                for port in ports
            ],
        },
        "effective-configuration": {"cfg-name": "prod", "enabled-zone": listed("wwpn")},
    }
    for key, answer in answers.items():
        (folder / f"{key}.json").write_text(json.dumps({"Response": {key: answer}}, indent=1))


def write_redfish(folder: Path, site: Site) -> None:
    def link(path: str) -> dict[str, str]:
        return {"@odata.id": f"/redfish/v1/Fabrics/A{path}"}

    def add(path: str, kind: str, **body: object) -> None:
        resource = {"@odata.type": f"#{kind}.v1_0_0.{kind}", **link(path), **body}
        (folder / f"A{path.replace('/', '-')}.json").write_text(json.dumps(resource))

    def endpoint(port: Port) -> str:
        return f"/Endpoints/{port.name}"

    add("", "Fabric", Id="A", FabricType="FC")
    for port in site.ports(0):
        add(
            endpoint(port),
            "Endpoint",
            ConnectedEntities=[{"EntityRole": "Target" if port.is_target else "Initiator"}],
            Identifiers=[{"DurableNameFormat": "FC_WWN", "DurableName": port.wwpn}],
        )
    for name, members in site.zones(0).items():
        add(f"/Zones/{name}", "Zone", Links={"Endpoints": [link(endpoint(p)) for p in members]})
