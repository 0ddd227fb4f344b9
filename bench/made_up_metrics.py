"""Made-up monitoring data of any length and width, in each format that Sanwise reads."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np
import polars as pl

LAST = 1_700_000_000
STEP = 10
METRICS_A_COMPONENT = 10


def history(rows: int, metrics: int) -> pl.DataFrame:
    """Noise under a daily wave. Five failures each raise one component's metrics, and c0/m0."""
    random = np.random.default_rng(1)
    wave = np.sin(np.arange(rows) * STEP * 2 * np.pi / 86_400)
    values = random.normal(size=(rows, metrics)) + np.outer(wave, random.random(metrics))
    for failure in range(5):
        start = rows * (4 + failure) // 10
        first = (1 + failure % 3) * METRICS_A_COMPONENT % metrics
        values[start : start + rows // 25, [0, *range(first, first + 5)]] += 20
    names = ["c{}/m{}".format(*divmod(n, METRICS_A_COMPONENT)) for n in range(metrics)]
    table = pl.DataFrame((values * 5 + 100).round(2), schema=names, orient="row")
    return table.insert_column(0, pl.Series("time", LAST - STEP * np.arange(rows)[::-1]))


def dates(form: str) -> pl.Expr:
    return pl.from_epoch("time").dt.strftime(form)


def write_wide(folder: Path, rows: int, metrics: int) -> None:
    """Also a graph in which each component depends on two others."""
    history(rows, metrics).write_csv(folder / "metrics.csv")
    edges = (f"c{(n - 1) // 2},c{n}\n" for n in range(1, metrics // METRICS_A_COMPONENT))
    (folder / "graph.csv").write_text("from,to\n" + "".join(edges))


def write_long(folder: Path, metrics: int, rows: int) -> None:
    table = history(rows, metrics).unpivot(index="time", variable_name="metric")
    table = table.sort("time", maintain_order=True).with_columns(dates("%FT%TZ"))
    table.write_csv(folder / "metrics.csv")


def write_perfmon(folder: Path, metrics: int, rows: int) -> None:
    table = history(rows, metrics).with_columns(dates("%m/%d/%Y %T.000"))
    counters = (r"\\db\Disk({})\{}".format(*name.split("/")) for name in table.columns[1:])
    table.columns = ["(PDH-CSV 4.0) (UTC)(0)", *counters]
    table.write_csv(folder / "metrics.csv", quote_style="always")


def write_prometheus(folder: Path, metrics: int, rows: int) -> None:
    table = history(rows, metrics)
    series = [
        {
            "metric": dict(zip(("instance", "__name__"), name.split("/"), strict=True)),
            "values": table.select("time", pl.col(name).cast(pl.String)).rows(),
        }
        for name in table.columns[1:]
    ]
    answer = {"status": "success", "data": {"resultType": "matrix", "result": series}}
    (folder / "metrics.json").write_text(json.dumps(answer))


def write_iostat(folder: Path, metrics: int, rows: int) -> None:
    header = "Device r/s rkB/s rrqm/s r_await w/s wkB/s wrqm/s w_await aqu-sz %util"
    with open(folder / "iostat.txt", "w") as file:
        print("Linux 6.1.0 (db) \t2023-11-14 \t_x86_64_\t(2 CPU)", file=file)
        for time, *values in history(rows, metrics).with_columns(dates("%FT%T")).iter_rows():
            print(f"\n{time}\n{header}", file=file)
            for first in range(0, metrics, METRICS_A_COMPONENT):
                print(f"dm-{first}", *values[first : first + METRICS_A_COMPONENT], file=file)
