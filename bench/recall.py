"""bench/recall.py [--draws N] [SET...]: how well `recall` recognises labelled incidents.

Every figure comes from running `sanwise record` and `sanwise recall`, which are told only which
rows failed, and the normal period and graph where a case has them. Needs pandas.
"""

from __future__ import annotations

import argparse
import random
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import Any

from incidents import INCIDENTS, SANWISE, Case, load_cases, sanwise

SETS = ("dbsherlock", "sockshop", "petshop")


class Trial:
    """A knowledge base that holds some of the cases."""

    def __init__(self, program: Path, folder: Path, stored: Sequence[Case]) -> None:
        self.program = program
        self.folder = Path(tempfile.mkdtemp(dir=folder))
        self.base = self.folder / "knowledge.db"
        for case in stored:
            self.run("record", case, "--cause", case.label)

    def run(self, command: str, case: Case, *more: str | Path, base: Path | None = None) -> Any:
        options = [*more, "--failure", case.window, "--kb", base or self.base]
        for option, name in (("--healthy", "normal.csv.gz"), ("--graph", "graph.csv")):
            if path := case.beside(name):
                options += [option, path]
        return sanwise(command, case.file, *options, program=self.program)

    def recall(self, case: Case) -> Any:
        return self.run("recall", case)

    def without(self, *labels: str) -> Path:
        """A copy that has forgotten these classes."""
        copy = self.folder / "without.db"
        shutil.copy(self.base, copy)
        for symptom in sanwise("symptoms", "list", "--kb", copy, program=self.program)["symptoms"]:
            if symptom["cause"] in labels:
                forget = ("symptoms", "forget", str(symptom["id"]), "--kb", copy)
                sanwise(*forget, program=self.program)
        return copy


def draw(cases: list[Case], count: int, chance: random.Random) -> tuple[list[Case], list[Case]]:
    """`count` cases of each class, and the rest."""
    labels = sorted({case.label for case in cases})
    stored = [
        case
        for label in labels
        for case in chance.sample([case for case in cases if case.label == label], count)
    ]
    return stored, [case for case in cases if case not in stored]


def on_another_machine(case: Case, folder: Path, chance: random.Random) -> Case:
    """Drops a third of the columns, and multiplies each of the others by 0.1 to 10."""
    frame = case.read()
    names = [name for name in frame.columns if name != "time"]
    kept = chance.sample(names, 2 * len(names) // 3)
    changed = frame[kept] * [10 ** chance.uniform(-1, 1) for _ in kept]
    path = folder / f"other-{case.name}.csv"
    changed.copy().assign(time=frame["time"]).to_csv(path, index=False)
    return replace(case, file=path)


def healthy_part(case: Case, folder: Path) -> Case | None:
    """The rows before the failure, of which the last third are falsely called failed.

    The last ten are left out, since some faults show that long before their label.
    """
    frame = case.read()
    frame = frame[frame["time"] < case.start].iloc[:-10]
    if len(frame) < 15:
        return None
    path = folder / f"healthy-{case.name}.csv"
    frame.to_csv(path, index=False)
    times = frame["time"].tolist()
    return replace(case, file=path, start=times[2 * len(times) // 3], end=times[-1])


def is_right(answer: Any, case: Case) -> bool:
    return bool(answer["matches"][0]["cause"] == case.label)


def right_class_from_one(cases: list[Case], trial: Trial) -> float:
    """The mean over 1,000 draws of one example a class.

    The similarity to a lone example does not depend on what else is stored, so each case is stored
    as its own cause, and one `recall` of each serves every draw.
    """
    for case in cases:
        trial.run("record", case, "--cause", case.name)
    similarity = {
        (case.name, match["cause"]): match["similarity"]
        for case in cases
        for match in trial.run("recall", case, "--top", str(len(cases)))["matches"]
    }
    chance = random.Random(0)
    scores: list[float] = []
    for _ in range(1000):
        stored, rest = draw(cases, 1, chance)
        for case in rest:
            own = {other.label: similarity[case.name, other.name] for other in stored}
            best = [label for label, value in own.items() if value == max(own.values())]
            scores.append(best.count(case.label) / len(best))
    return mean(scores)


def measure(
    cases: list[Case], new_trial: Callable[[list[Case]], Trial], draws: int
) -> dict[str, list[bool]]:
    scores: dict[str, list[bool]] = {}

    def note(name: str, outcome: bool) -> None:
        scores.setdefault(name, []).append(outcome)

    chance = random.Random(0)
    for _ in range(draws):
        stored, rest = draw(cases, 1, chance)
        trial = new_trial(stored)
        for case in rest:
            answer = trial.recall(case)
            note("one example: recognised", is_right(answer, case) and answer["known"])
        for case in chance.sample(rest, len(rest) // 4):
            other = trial.recall(on_another_machine(case, trial.folder, chance))
            note("one example: right class on other columns and scales", is_right(other, case))
            kinds = {stored_case.label: stored_case.fault_type for stored_case in stored}
            if case.root_cause:
                base = trial.without(*(c.label for c in stored if c.root_cause == case.root_cause))
                nearest = trial.run("recall", case, base=base)["matches"][0]
                same_kind = kinds[nearest["cause"]] == case.fault_type
                note("other components only: right kind", same_kind)

        stored, rest = draw(cases, 3, chance)
        trial = new_trial(stored)
        for label in sorted({case.label for case in rest}):
            base = trial.without(label)
            for case in (case for case in rest if case.label == label):
                answer = trial.recall(case)
                note("three examples: recognised", is_right(answer, case) and answer["known"])
                unseen = trial.run("recall", case, base=base)
                note("three examples: unseen class called new", not unseen["known"])
        for case in chance.sample(rest, len(rest) // 4):
            if healthy := healthy_part(case, trial.folder):
                note("three examples: healthy rows not known", not trial.recall(healthy)["known"])
        shutil.rmtree(trial.folder)
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--incidents", type=Path, default=INCIDENTS)
    parser.add_argument("--sanwise", type=Path, default=SANWISE)
    parser.add_argument("--draws", type=int, default=5, help="random choices of the examples")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.sets:
            cases = load_cases(arguments.incidents / name)
            right = right_class_from_one(cases, Trial(arguments.sanwise, Path(folder), []))
            print(f"{name}\n  {right:.3f}          one example: right class first", flush=True)
            scores = measure(
                cases,
                lambda stored: Trial(arguments.sanwise, Path(folder), stored),
                arguments.draws,
            )
            for title, outcomes in scores.items():
                print(f"  {mean(outcomes):.3f} of {len(outcomes):4}  {title}", flush=True)


if __name__ == "__main__":
    main()
