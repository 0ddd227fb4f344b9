"""What scaling.py times: inputs that can be made at any size, and the commands to run on each."""

from __future__ import annotations

import csv
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import made_up_devices as devices
import made_up_exports as exports
import made_up_metrics as metrics
import made_up_switches as switches
from made_up_site import Site
from side_by_side import ROOT

Writer = Callable[[Path, int], None]


@dataclass(frozen=True)
class Shape:
    name: str
    size: int  # the larger of the two
    unit: str
    write: Writer
    commands: list[str]  # run in the folder that `write` filled


def generate(program: str, *words: object) -> None:
    subprocess.run([ROOT / "build" / "bench" / f"generate-{program}", *map(str, words)], check=True)


def subfolder(folder: Path, name: str) -> Path:
    (folder / name).mkdir()
    return folder / name


def large_site(hosts: int) -> Site:
    return Site(hosts, switches=hosts // 100 + 1, arrays=hosts // 100)


def write_tables(folder: Path, hosts: int) -> None:
    generate("san", folder, hosts)
    generate("san", folder / "old", hosts, 2)
    with closing(sqlite3.connect(folder / "san.db")) as database, database:
        for file in sorted((folder / "csv").iterdir()):
            header, *rows = csv.reader(file.read_text().splitlines())
            database.execute(f"CREATE TABLE {file.stem} ({','.join(header)})")
            blanks = ",".join("NULLIF(?, '')" for _ in header)
            database.executemany(f"INSERT INTO {file.stem} VALUES ({blanks})", rows)


def write_fabrics(folder: Path, site: Site, zoning_in_each: bool = False) -> None:
    """`san`, and `old`, which is that SAN zoned by host."""
    switches.write_switches(subfolder(folder, "san"), site, zoning_in_each)
    switches.write_switches(subfolder(folder, "old"), Site(site.hosts, site.switches, site.arrays))
    zone = next(iter(site.zones(0)))
    script = f'zoneremove "{zone}", "array0_ct0_fc0"\ncfgenable "prod"\ny\n'
    (folder / "script.txt").write_text(script)


def write_whole_site(folder: Path, site: Site, host_log: Callable[[Site, int], str]) -> None:
    write_fabrics(folder, site)
    devices.write_hosts(folder / "san", site, host_log)
    devices.write_arrays(folder / "san", site, devices.pure)


def write_cluster(folder: Path, volumes: int, log: Callable[[Site, int], str]) -> None:
    write_whole_site(folder, Site(8, arrays=1, volumes=volumes), log)


def write_array(folder: Path, hosts: int, log: Callable[[devices.Array], str]) -> None:
    devices.write_arrays(folder, Site(hosts, arrays=1, volumes=32), log)


def write_counters(folder: Path, hosts: int) -> None:
    site = large_site(hosts)
    switches.write_switches(subfolder(folder, "san"), site)
    switches.write_counters(subfolder(folder, "counters"), site, readings=12)


CHANGES = [
    "check san",
    "check san --before old",
    "check san --change script.txt",
    "check san --fail switch:a0",
    "explain san --host host1",
]


def configurations() -> Iterator[Shape]:
    yield Shape(
        "Tables",
        50_000,
        "hosts",
        write_tables,
        [
            *(f"check {source}" for source in ("csv", "san.json", "san.db")),
            *(f"check csv --format {form}" for form in ("json", "sarif", "junit", "csv", "html")),
            "import csv --format json",
            "check csv --before old/csv",
            "check csv --fail fabric:A",
            "explain csv --host host1",
        ],
    )
    yield Shape(
        "Switch logs",
        10_000,
        "hosts",
        lambda folder, n: write_fabrics(folder, large_site(n)),
        [*CHANGES, "check san --format html", "import san", "check san --cleanup cleanup.txt"],
    )
    yield Shape(
        "One log of many VSANs",
        1000,
        "VSANs",
        lambda folder, n: switches.write_vsans(folder / "b0.log", n),
        ["check ."],
    )
    yield Shape(
        "One zone",
        2000,
        "members",
        lambda folder, n: write_fabrics(folder, Site(n - n // 10, 10, n // 20, zoning="one zone")),
        CHANGES,
    )
    yield Shape(
        "Open default zone",
        2000,
        "ports",
        lambda folder, n: write_fabrics(folder, Site(n - n // 10, 10, n // 20, zoning="open")),
        CHANGES,
    )
    yield Shape(
        "Zoning in every log",
        200,
        "switches",
        lambda folder, n: write_fabrics(folder, Site(1000, n // 2), zoning_in_each=True),
        ["check san"],
    )
    yield Shape(
        "Brocade REST",
        10_000,
        "hosts",
        lambda folder, n: exports.write_brocade_rest(folder, large_site(n)),
        ["check ."],
    )
    yield Shape(
        "Redfish",
        10_000,
        "hosts",
        lambda folder, n: exports.write_redfish(folder, large_site(n)),
        ["check ."],
    )
    for vendor in ("brocade", "cisco"):
        yield Shape(
            f"{vendor.title()} support dump",
            500,
            "MB",
            partial(switches.write_support_dump, vendor=vendor),
            ["check ."],
        )
    yield Shape(
        "Scripts of a line for ten zones",
        20_000,
        "zones",
        lambda folder, n: generate("change", folder, n, n // 10),
        [f"check {vendor}.log --change {vendor}-often.txt" for vendor in ("brocade", "cisco")],
    )


def hosts_and_arrays() -> Iterator[Shape]:
    yield Shape(
        "Switches, arrays and Linux logs",
        5000,
        "hosts",
        lambda folder, n: write_whole_site(folder, large_site(n), devices.linux),
        CHANGES,
    )
    yield Shape(
        "Switches, arrays and ESXi logs",
        5000,
        "hosts",
        lambda folder, n: write_whole_site(folder, large_site(n), devices.esxi),
        ["check san"],
    )
    for name, log in (("Linux", devices.linux), ("ESXi", devices.esxi)):
        yield Shape(
            f"Eight {name} hosts",
            2000,
            "volumes",
            partial(write_cluster, log=log),
            ["check san"],
        )
    arrays = {
        "Pure": devices.pure,
        "IBM": devices.ibm,
        "NetApp": devices.netapp,
        "HPE": devices.hpe,
    }
    for name, array in arrays.items():
        write = partial(write_array, log=array)
        yield Shape(f"One {name} array, 32 LUNs a host", 2000, "hosts", write, ["check ."])
    yield Shape(
        "Problem reports",
        2000,
        "reports",
        lambda folder, n: generate("reports", folder, n, "link-resets,outages,failed-backups"),
        ["learn reports.csv", "learn reports.csv --generator spike"],
    )


def techniques() -> Iterator[str]:
    data = "metrics.csv --slo 'c0/m0 > 150'"
    similar = f"similar {data} --at {metrics.LAST}"
    yield "diagnose metrics.csv"
    yield f"diagnose {data} --graph graph.csv"
    yield f"diagnose {data} --format html"
    yield from (f"diagnose {data} --method {name}" for name in ("gaussian", "attribution", "cart"))
    yield f"states {data}"
    for name in ("kmeans", "lac", "purity", "signatures", "cart"):
        yield f"states {data} --method {name}"
    yield similar
    yield f"similar {data} --at {metrics.LAST - 3600}..{metrics.LAST}"
    yield from (f"{similar} --method {name}" for name in ("euclidean", "signatures", "cart"))
    yield f"record {data} --cause Test"
    yield f"recall {data}"


def monitoring() -> Iterator[Shape]:
    long = partial(metrics.write_wide, metrics=20)
    yield Shape("20 metrics", 1_000_000, "rows", long, list(techniques()))
    yield Shape(
        "1,000 rows",
        10_000,
        "metrics",
        lambda folder, n: metrics.write_wide(folder, 1000, n),
        list(techniques()),
    )
    for name, write in (
        ("Long CSV", metrics.write_long),
        ("perfmon", metrics.write_perfmon),
        ("Prometheus", metrics.write_prometheus),
        ("iostat", metrics.write_iostat),
    ):
        yield Shape(
            f"{name}, 200 rows", 10_000, "metrics", partial(write, rows=200), ["diagnose ."]
        )
    yield Shape(
        "Port counters",
        5000,
        "ports",
        write_counters,
        ["states counters", "check san --metrics counters"],
    )
    yield Shape(
        "Event log",
        500_000,
        "events",
        lambda folder, n: switches.write_events(folder / "errdump.log", n),
        ["states ."],
    )


def knowledge() -> Iterator[Shape]:
    commands = [
        "recall recurrence.csv --annotation failed",
        "symptoms list",
        "symptoms top",
        "symptoms search cause",
        "kb verify",
        "kb export",
    ]
    yield Shape(
        "Knowledge base",
        5000,
        "incidents",
        lambda folder, n: generate("incidents", folder, n, n // 5),
        [f"{command} --kb knowledge.db" for command in commands],
    )


SHAPES = [*configurations(), *hosts_and_arrays(), *monitoring(), *knowledge()]
