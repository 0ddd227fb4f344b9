"""The rules on a made-up SAN, against DuckDB and OPA. Whole processes are timed."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

from side_by_side import ROOT, SANWISE, Outcome, Run, Side, race

CHECK: list[str | Path] = [SANWISE, "check", "--fail-on", "never", "--format", "json"]
PAPER: list[str | Path] = ["--rules", ROOT / "examples" / "paper-rules.toml", "--only", "paper-*"]


def findings(run: Run) -> list[str]:
    return sorted(f"{one['rule']},{one['entity']}" for one in json.loads(run.output)["findings"])


def against(work: str, ours: Run, name: str, peer: Run, lines: list[str]) -> Outcome:
    own = findings(ours)
    return Outcome(work, ours, name, peer, own == sorted(lines), f"the same {len(own):,} findings")


def compare_rules(folder: Path, hosts: int, seed: int, repeats: int) -> Iterator[Outcome]:
    subprocess.run([ROOT / "build/bench/generate-san", folder, str(hosts), str(seed)], check=True)
    tables = folder / "csv"
    duckdb, five, shipped = race(
        [
            Side(["duckdb", "-f", ROOT / "bench" / "paper-rules.sql"], tables),
            Side([*CHECK, ".", *PAPER], tables),
            Side([*CHECK, "."], tables),
        ],
        repeats,
    )
    work = f"Five paper rules, {hosts:,} hosts, from CSV"
    yield against(work, five, "DuckDB", duckdb, duckdb.output.splitlines())

    query = 'concat("\\n", data.paper.findings)'
    rego = ROOT / "bench" / "paper-rules.rego"
    opa, ours = race(
        [
            Side(["opa", "eval", "-f", "raw", "-d", rego, "-d", "san.json", query], folder),
            Side([*CHECK, "san.json", *PAPER], folder),
        ],
        min(repeats, 3),
    )
    yield against("The same from JSON", ours, "OPA", opa, opa.output.splitlines())
    found = f"{len(findings(shipped)):,} findings"
    yield Outcome(
        "All shipped rules on that SAN", shipped, "DuckDB on the five", duckdb, True, found
    )


def time_capture(capture: Path, repeats: int) -> Outcome:
    (ours,) = race([Side([*CHECK, "--allow-partial", capture.resolve()])], repeats)
    return Outcome(f"`check` on {capture.name}", ours, answers=f"{len(findings(ours))} findings")
