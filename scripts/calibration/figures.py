"""Builds the calibration table from the stored gate results."""

import dataclasses
import itertools
import json
import pathlib
import statistics
from collections.abc import Callable, Sequence

SLOWDOWNS = (3, 5, 10)
BEST_OF_N_LIMIT = 1.02


@dataclasses.dataclass(frozen=True)
class Verdict:
    case: str
    extra_percent: int
    word: str
    ratio: float | None
    seconds: float
    # These are the best samples of the first process pair. A plain run of each side would have
    # stored the same.
    base_s: float
    candidate_s: float
    # This is the verdict of a conventional best-of-N check, which compares the candidate's best
    # sample with the one stored by the previous gate.
    best_of_n_slower: bool | None = None


@dataclasses.dataclass(frozen=True)
class Gate:
    beside_neighbour: bool
    identical: bool
    verdicts: list[Verdict]


def read_gate(path: pathlib.Path) -> Gate:
    verdicts = []
    for each in json.loads(path.read_text(encoding="utf-8"))["verdicts"]:
        if not each["pair_times"]:
            raise ValueError(f"{path}: {each['sentence']}")
        verdicts.append(
            Verdict(
                case=each["case"] or each["variant"].partition("/")[0],
                extra_percent=int(each["variant"].rpartition("_")[2]),
                word=each["verdict"],
                ratio=each["ratio"],
                seconds=each["duration_s"],
                base_s=each["pair_times"][0]["base_s"],
                candidate_s=each["pair_times"][0]["candidate_s"],
            )
        )
    return Gate("neighbour" in path.parent.name, path.parent.name.startswith("identical"), verdicts)


def with_best_of_n(gates: Sequence[Gate]) -> list[Gate]:
    """Compares each gate with the previous one that ran under the same conditions."""
    judged = []
    stored: dict[tuple[bool, str], float] = {}
    for gate in gates:
        verdicts = []
        for verdict in gate.verdicts:
            key = (gate.beside_neighbour, verdict.case)
            slower = verdict.candidate_s > BEST_OF_N_LIMIT * stored[key] if key in stored else None
            verdicts.append(dataclasses.replace(verdict, best_of_n_slower=slower))
            stored[key] = verdict.base_s
        judged.append(dataclasses.replace(gate, verdicts=verdicts))
    return judged


def share(answers: Sequence[bool | None]) -> str:
    known = [answer for answer in answers if answer is not None]
    return f"{sum(known)} of {len(known)} ({sum(known) / len(known):.1%})" if known else "-"


def cases(gates: Sequence[Gate], extra_percent: int | None = None) -> list[Verdict]:
    every = itertools.chain.from_iterable(gate.verdicts for gate in gates)
    return [each for each in every if extra_percent in (None, each.extra_percent)]


def gate_column(gates: Sequence[Gate], is_slower: Callable[[Verdict], bool | None]) -> list[str]:
    identical = [[is_slower(each) for each in gate.verdicts] for gate in gates if gate.identical]
    column = [share([None if None in answers else any(answers) for answers in identical])]
    column.append(share([is_slower(each) for each in cases(gates, 0)]))
    return column + [share([is_slower(each) for each in cases(gates, p)]) for p in SLOWDOWNS]


def paired_column(gates: Sequence[Gate]) -> list[str]:
    column = gate_column(gates, lambda each: each.word == "slower")
    column.append(share([each.word == "inconclusive" for each in cases(gates, 0)]))
    seconds = [each.seconds for each in cases(gates)]
    return [*column, f"{statistics.median(seconds):.1f} s" if seconds else "-"]


def measured_changes(gates: Sequence[Gate]) -> str:
    parts = []
    for percent in (0, *SLOWDOWNS):
        ratios = [each.ratio for each in cases(gates, percent) if each.ratio is not None]
        if ratios:
            parts.append(f"{statistics.median(ratios) - 1:+.1%} for {percent}% more rows")
    return ", ".join(parts)


def table(paths: Sequence[pathlib.Path]) -> str:
    gates = with_best_of_n([read_gate(path) for path in paths])
    columns = {
        "": [
            "Gates failed on identical kernels",
            "Unchanged cases called slower",
            *(f"{percent}% slowdowns found" for percent in SLOWDOWNS),
            "Unchanged cases inconclusive",
            "Median time for a case",
        ],
        "Gate": paired_column(gates),
        "Gate, quiet": paired_column([gate for gate in gates if not gate.beside_neighbour]),
        "Gate, beside the neighbour": paired_column([g for g in gates if g.beside_neighbour]),
        "Best of N against a stored run": gate_column(gates, lambda each: each.best_of_n_slower),
    }
    rows = [list(columns), ["---"] * len(columns)]
    rows += map(list, itertools.zip_longest(*columns.values(), fillvalue=""))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
        for row in rows
    ]
    return "\n".join([*lines, "", f"Median measured change: {measured_changes(gates)}."])
