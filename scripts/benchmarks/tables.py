"""Turns measured cases into Markdown tables. Every ratio is taken within one run."""

import collections
import statistics
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from benchmarks.cases import POWERS_OF_TWO, widths_near
from benchmarks.runs import Case, Time

Key = TypeVar("Key")
Cell = Callable[[Sequence[Case]], str]


def grouped(cases: Iterable[Case], key: Callable[[Case], Key]) -> dict[Key, list[Case]]:
    groups = collections.defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return dict(groups)


def is_highway(time: Time) -> bool:
    return time.backend == "highway"


def ours_s(case: Case) -> float:
    return min(time.seconds for time in case.times if is_highway(time))


def rival(case: Case) -> Time | None:
    others = [time for time in case.times if not is_highway(time)]
    return min(others, key=lambda time: time.seconds, default=None)


def over_floor(runs: Sequence[Case]) -> float:
    return statistics.median(ours_s(case) / case.floor_s for case in runs)


def speed_up(runs: Sequence[Case]) -> str:
    """Returns the median speed-up over the fastest rival, with the backend that it mostly was."""
    rivals = [(other, case) for case in runs if (other := rival(case))]
    if not rivals:
        return "no peer"
    ratio = statistics.median(other.seconds / ours_s(case) for other, case in rivals)
    return f"{ratio:.2f} {statistics.mode(other.backend for other, _ in rivals)}"


def size_text(case: Case) -> str:
    width, height, planes = case.size
    return f"{width}x{height}x{planes}" if planes > 3 else f"{width}x{height}"


def execution(case: Case) -> str:
    return f"{case.isa}, {case.threads} thread{'s' * (case.threads > 1)}"


def table(
    cases: Iterable[Case], row: Callable[[Case], str], column: Callable[[Case], str], cell: Cell
) -> str:
    timed = [case for case in cases if any(map(is_highway, case.times))]
    columns = list(grouped(timed, column))
    lines = [["Case", *columns], ["---"] * (len(columns) + 1)]
    for name, in_row in grouped(timed, row).items():
        cells = grouped(in_row, column)
        lines.append([name, *(cell(cells[each]) if each in cells else "" for each in columns)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def peers(cases: Sequence[Case]) -> str:
    return "The speed-up over the fastest peer, and in brackets the time over the floor:\n\n" + (
        table(
            cases,
            row=lambda case: f"{case.name} {size_text(case)} {case.dataset}",
            column=execution,
            cell=lambda runs: f"{speed_up(runs)} ({over_floor(runs):.2f})",
        )
    )


def sizes(cases: Sequence[Case]) -> str:
    return "The speed-up over the fastest peer or Halide variant:\n\n" + table(
        cases, row=lambda case: f"{case.name}, {execution(case)}", column=size_text, cell=speed_up
    )


def worst_width(runs: Sequence[Case]) -> str:
    by_width = grouped(runs, lambda case: case.size[0])
    costs = {width: over_floor(of_width) for width, of_width in by_width.items()}
    if len(costs) < 2:
        return ""
    worst = max(costs, key=lambda width: costs[width])
    others = statistics.median(cost for width, cost in costs.items() if width != worst)
    return f"{costs[worst] / others:.2f} at {worst}"


def widths(cases: Sequence[Case]) -> str:
    nearest = {width: power for power in POWERS_OF_TWO for width in widths_near(power)}
    return "The slowest width's time over the floor, divided by its neighbours' median:\n\n" + (
        table(
            cases,
            row=lambda case: f"{case.name}, {execution(case)}",
            column=lambda case: f"Near {nearest[case.size[0]]}",
            cell=worst_width,
        )
    )
