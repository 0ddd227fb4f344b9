"""Times each command on a large input and on a tenth of it, and prints how time and memory grow."""

from __future__ import annotations

import argparse
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from scaling_works import SHAPES, Shape
from side_by_side import ROOT, SANWISE, Run, Side, run_once

INPUTS = ROOT / "build" / "bench" / "scaling"


def input_of(shape: Shape, size: int) -> Path:
    """Made once, and kept for the next run."""
    folder = INPUTS / re.sub(r"\W+", "-", f"{shape.name} {size}").lower()
    if not folder.exists():
        unfinished = folder.with_suffix(".part")
        shutil.rmtree(unfinished, ignore_errors=True)
        unfinished.mkdir(parents=True)
        shape.write(unfinished, size)
        unfinished.rename(folder)
    return folder


def measure(command: str, folder: Path, arguments: argparse.Namespace) -> Run:
    words = ["timeout", str(arguments.timeout), arguments.program, *shlex.split(command)]
    side = Side(words, folder, exits=(0, 1), quiet=True)
    return min((run_once(side) for _ in range(arguments.repeats)), key=lambda run: run.cpu_seconds)


def figures(small: Run, large: Run) -> list[str]:
    return [
        *(
            f"{run.seconds:.2f} / {run.cpu_seconds:.2f} / {run.mebibytes:.0f}"
            for run in (small, large)
        ),
        f"{large.cpu_seconds / small.cpu_seconds:.1f} / {large.mebibytes / small.mebibytes:.1f}",
    ]


def print_rows(shape: Shape, arguments: argparse.Namespace) -> bool:
    title = f"{shape.name}: {shape.size:,} {shape.unit}"
    commands = [c for c in shape.commands if re.search(arguments.rows, f"{title} {c}", re.I)]
    succeeded = True
    for command in commands:
        try:
            sizes = (shape.size // 10, shape.size)
            cells = figures(*(measure(command, input_of(shape, n), arguments) for n in sizes))
        except subprocess.CalledProcessError as error:
            print(error.stderr or "", end="", file=sys.stderr)
            cells, succeeded = ["", f"exit code {error.returncode}", ""], False
        print("| " + " | ".join([title, f"`{command}`", *cells]) + " |", flush=True)
        title = ""
    return succeeded


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench/python scaling.py", description=__doc__)
    parser.add_argument("rows", nargs="?", default="", help="a regular expression that picks rows")
    parser.add_argument("--repeats", type=int, default=1, help="the least CPU time counts")
    parser.add_argument("--timeout", type=int, default=120, help="seconds for one command")
    parser.add_argument("--program", type=lambda path: Path(path).resolve(), default=SANWISE)
    arguments = parser.parse_args()
    print(
        "| Input | Command | A tenth: s / CPU s / MiB | Whole: s / CPU s / MiB | Growth: CPU / MiB |"
    )
    print("|---|---|---|---|---|")
    outcomes = [print_rows(shape, arguments) for shape in SHAPES]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
