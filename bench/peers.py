"""Runs Sanwise and its peers on the same inputs, on two threads, and fails if their answers differ."""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from peers_on_metrics import compare_methods
from peers_on_rules import compare_rules, time_capture
from side_by_side import ROOT, Outcome


def outcomes(arguments: argparse.Namespace, folder: Path) -> Iterator[Outcome]:
    if arguments.hosts:
        yield from compare_rules(folder, arguments.hosts, arguments.seed, arguments.repeats)
    for capture in arguments.capture:
        yield time_capture(capture, arguments.repeats)
    if arguments.rows:
        yield from compare_methods(folder, arguments.rows, arguments.repeats)


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("--hosts", type=int, default=50_000, help="of the SAN; 0 leaves it out")
    parser.add_argument("--seed", type=int, default=1, help="of the SAN")
    parser.add_argument("--rows", type=int, default=100_000, help="of metrics; 0 leaves them out")
    parser.add_argument("--repeats", type=int, default=7, help="the median counts")
    parser.add_argument("--capture", type=Path, nargs="*", default=[ROOT / "examples/dual-fabric"])
    arguments = parser.parse_args()
    print("| Work | Sanwise | Peer | Ratio | Answers |\n|---|---|---|---|---|")
    all_agree = True
    with tempfile.TemporaryDirectory() as folder:
        for outcome in outcomes(arguments, Path(folder)):
            print(outcome.row(), flush=True)
            all_agree &= outcome.agrees
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
