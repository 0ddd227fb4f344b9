"""Monitoring methods on a made-up table, against polars, scikit-learn, faiss and LightGBM."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from against_scikit_learn import METRICS, RUN_METHOD, Table, inertia, make_table
from peer_methods import DEPTH, STATES, TOP, Array
from side_by_side import ROOT, SANWISE, Outcome, Run, Side, race


def peer(task: str, *words: object) -> Side:
    script = ROOT / "bench" / "peer_methods.py"
    return Side([sys.executable, "-B", script, task, *map(str, words)], times_itself=True)


def method(*words: object) -> Side:
    return Side([RUN_METHOD, *map(str, words)], times_itself=True)


def numbers(run: Run, kind: type = int) -> Array:
    return np.array(run.output.split(), dtype=kind)


def write_csv(table: Table) -> tuple[Path, Array]:
    """Three decimals around a level of each metric's own, as monitoring tools write."""
    values = (table.values * 10 + np.linspace(60, 900, METRICS)).round(3)
    file = table.file.with_suffix(".csv")
    times = 1_700_000_000 + 10 * np.arange(len(values))
    header = ",".join(["time", *(f"c{i // 10}/m{i % 10}" for i in range(METRICS))])
    forms = ["%d"] + ["%.3f"] * METRICS
    np.savetxt(file, np.column_stack([times, values]), forms, ",", header=header, comments="")
    return file, values


def compare_states(file: Path, values: Array, repeats: int) -> Outcome:
    options = ["--method", "kmeans", "--max-states", str(STATES), "--format", "json"]
    whole = Side([SANWISE, "states", file, *options])
    ours, other = race([whole, peer("states", file)], repeats)
    scaled = (values - values.mean(axis=0)) / values.std(axis=0)
    own = inertia(scaled, np.array(json.loads(ours.output)["assignments"]))
    ratio = own / inertia(scaled, numbers(other))
    work = f"`states --method kmeans`, {len(values):,} x {METRICS} CSV"
    answers = f"inertia {ratio:.4f} of the peer's"
    return Outcome(work, ours, "polars and scikit-learn", other, ratio <= 1.02, answers)


def compare_reading(file: Path, repeats: int) -> Outcome:
    ours, other = race([method("read", file), peer("read", file)], repeats)
    same = bool(np.allclose(numbers(ours, float), numbers(other, float), rtol=1e-7))
    return Outcome("Reading that CSV", ours, "polars", other, same, "the same column sums")


def compare_nearest(table: Table) -> Outcome:
    rows, count = len(table.values), min(1000, len(table.values) // 5)
    own = method("retrieve", "euclidean", table.file, rows, count, TOP, "scale=false")
    ours, other = race([own, peer("neighbours", table.file, rows, count)], table.repeats)

    def distances(run: Run) -> Array:
        found = table.values[numbers(run).reshape(count, TOP)].astype(float)
        return np.asarray(np.linalg.norm(found - table.values[-count:, None], axis=2))

    same = bool(np.allclose(distances(ours), distances(other), rtol=1e-5, atol=0))
    work = f"Exact {TOP} nearest rows, {count:,} queries"
    return Outcome(work, ours, "faiss", other, same, "the same distances")


def compare_tree(table: Table) -> Outcome:
    rows, count = len(table.values), len(table.values) // 5
    own = method("classify", "cart", table.file, rows, count, 2, f"max_depth={DEPTH}", "prune=0")
    ours, other = race([own, peer("tree", table.file, rows, count)], table.repeats)
    mine, theirs = (np.mean(numbers(run) == table.classes[-count:]) for run in (ours, other))
    answers = f"accuracy {mine:.3f} against {theirs:.3f}"
    work = f"One tree of depth {DEPTH}"
    return Outcome(work, ours, "LightGBM", other, bool(mine >= theirs - 0.01), answers)


def compare_methods(folder: Path, rows: int, repeats: int) -> Iterator[Outcome]:
    table = make_table(rows, folder, repeats)
    file, values = write_csv(table)
    yield compare_states(file, values, repeats)
    yield compare_reading(file, repeats)
    yield compare_nearest(table)
    yield compare_tree(table)
