"""Times two commands in turns, so that whatever else the machine does slows both alike."""

from __future__ import annotations

import os
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SANWISE = ROOT / "build" / "bin" / "sanwise"
TWO_THREADS = {
    name: "2" for name in ("SANWISE_THREADS", "OMP_NUM_THREADS", "POLARS_MAX_THREADS", "GOMAXPROCS")
}


@dataclass(frozen=True)
class Side:
    command: Sequence[str | Path]
    folder: Path = ROOT
    times_itself: bool = False  # its first word is its time, without its start-up
    exits: Sequence[int] = (0,)
    quiet: bool = False  # its standard error is kept for a failure


@dataclass(frozen=True)
class Run:
    seconds: float
    mebibytes: float
    output: str
    cpu_seconds: float = 0


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(side: Side) -> Run:
    with tempfile.TemporaryDirectory() as folder, open(Path(folder, "out"), "w+") as output:
        # GNU time reports the peak, since a child of this process would start with its size.
        command = ["/usr/bin/time", "-qf", "%M", "-o", f"{folder}/peak", *map(str, side.command)]
        environment = os.environ | TWO_THREADS | {"SANWISE_KB": str(Path(folder, "none.db"))}
        errors = subprocess.PIPE if side.quiet else None
        start, cpu_before = time.perf_counter(), cpu_of_children()
        process = subprocess.run(
            command, cwd=side.folder, env=environment, stdout=output, stderr=errors, text=True
        )
        seconds, cpu_seconds = time.perf_counter() - start, cpu_of_children() - cpu_before
        if process.returncode not in side.exits:
            process.check_returncode()
        output.seek(0)
        if side.times_itself:
            seconds = float(output.readline().split()[0])
        return Run(
            seconds, int(Path(folder, "peak").read_text()) / 1024, output.read(), cpu_seconds
        )


def race(sides: Sequence[Side], repeats: int) -> list[Run]:
    """The median of each side, after one round that fills the caches."""
    rounds = [[run_once(side) for side in sides] for _ in range(repeats + 1)][1:]
    return [
        Run(
            statistics.median(run.seconds for run in runs),
            max(run.mebibytes for run in runs),
            runs[0].output,
        )
        for runs in zip(*rounds, strict=True)
    ]


@dataclass(frozen=True)
class Outcome:
    work: str
    ours: Run
    peer_name: str = ""
    peer: Run | None = None
    agrees: bool = True
    answers: str = ""

    def row(self) -> str:
        def shown(run: Run) -> str:
            return f"{run.seconds:.3f} s, {run.mebibytes:.0f} MiB"

        cells = [self.work, shown(self.ours), "", ""]
        if self.peer:
            ratio = self.peer.seconds / self.ours.seconds
            cells[2:] = [f"{self.peer_name} {shown(self.peer)}", f"{ratio:.1f}"]
        cells.append(self.answers if self.agrees else f"DIFFER: {self.answers}")
        return "| " + " | ".join(cells) + " |"
