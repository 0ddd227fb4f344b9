"""A made-up site of any size and shape, of which the other modules write captures."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

HOSTS_A_CLUSTER = 8


def colons(wwn: int) -> str:
    return wwn.to_bytes(8).hex(":")


@dataclass(frozen=True)
class Port:
    name: str
    owner: str
    wwn: int
    is_target: bool
    switch: int
    index: int

    @property
    def wwpn(self) -> str:
        return colons(self.wwn)

    @property
    def wwnn(self) -> str:
        return colons(self.wwn if self.is_target else self.wwn + (1 << 60))

    @property
    def address(self) -> str:
        return f"{self.switch + 1:02x}{self.index % 256:02x}{self.index // 256:02x}"

    @property
    def symbolic_name(self) -> str:
        return (
            "" if self.is_target else f"Emulex LPe35002-M2 FV14.0.539.16 HN:{self.owner} OS:Linux"
        )


@dataclass(frozen=True)
class Site:
    """Two fabrics. Arrays are on the first switch of each, which has a link to every other."""

    hosts: int
    switches: int = 10
    arrays: int = 10
    volumes: int = 4  # of each cluster
    zoning: Literal["by host", "one zone", "open"] = "by host"

    def array_of(self, host: int) -> int:
        return host // HOSTS_A_CLUSTER % self.arrays

    def hosts_of(self, array: int) -> list[int]:
        return [host for host in range(self.hosts) if self.array_of(host) == array]

    def volumes_of(self, host: int) -> range:
        first = host // HOSTS_A_CLUSTER * self.volumes
        return range(first, first + self.volumes)

    def initiator(self, host: int, fabric: int) -> Port:
        index, edge = divmod(host, self.switches - 1)
        wwn = 0x1000_0010_9B00_0000 + host * 16 + fabric
        return Port(f"host{host}_hba{fabric}", f"host{host}", wwn, False, edge + 1, index + 1)

    def targets(self, array: int, fabric: int) -> list[Port]:
        return [
            Port(
                f"array{array}_ct{node}_fc{fabric}",
                f"array{array}",
                0x524A_9370_0000_0000 + array * 256 + node * 16 + fabric,
                True,
                0,
                self.switches + array * 2 + node,
            )
            for node in range(2)
        ]

    def ports(self, fabric: int) -> list[Port]:
        targets = [port for array in range(self.arrays) for port in self.targets(array, fabric)]
        return targets + [self.initiator(host, fabric) for host in range(self.hosts)]

    def ports_by_switch(self, fabric: int) -> list[list[Port]]:
        switches: list[list[Port]] = [[] for _ in range(self.switches)]
        for port in self.ports(fabric):
            switches[port.switch].append(port)
        return switches

    def links(self, switch: int) -> list[tuple[int, int, int]]:
        """Its own port, the other switch, and the port there."""
        return [(0, 0, switch)] if switch else [(edge, edge, 0) for edge in range(1, self.switches)]

    def zones(self, fabric: int) -> dict[str, list[Port]]:
        if self.zoning == "one zone":
            return {"everything": self.ports(fabric)}
        return {
            f"z_host{host}": [
                self.initiator(host, fabric),
                *self.targets(self.array_of(host), fabric),
            ]
            for host in range(self.hosts if self.zoning == "by host" else 1)
        }
