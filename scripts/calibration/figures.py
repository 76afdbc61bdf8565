"""Turns a calibration's gates into the Markdown of docs/calibration.md."""

import collections
import itertools
import statistics
from collections.abc import Iterable, Sequence

from calibration.results import Gate, Settings, Verdict
from calibration.schedule import SLOWDOWNS

PERCENTAGES = sorted(set(itertools.chain.from_iterable(SLOWDOWNS)))
FALSE_FAILURES = "Gates failed on identical code"


def share(answers: Iterable[bool]) -> str:
    known = list(answers)
    return f"{sum(known):,} of {len(known):,} ({sum(known) / len(known):.1%})" if known else "-"


def median_time(seconds: Sequence[float]) -> str:
    return f"{statistics.median(seconds):.1f} s" if seconds else "-"


def verdicts_of(gates: Sequence[Gate], slowdown: int | None = None) -> list[Verdict]:
    return [each for gate in gates for each in gate.verdicts if slowdown in (None, each.slowdown)]


def gate_column(gates: Sequence[Gate]) -> dict[str, str]:
    def called(word: str, slowdown: int) -> str:
        return share(each.word == word for each in verdicts_of(gates, slowdown))

    return {
        FALSE_FAILURES: share(gate.record.exit_status == 1 for gate in gates if gate.identical),
        **{
            f"Unchanged cases called `{word}`": called(word, 0)
            for word in ("slower", "failed", "faster", "inconclusive")
        },
        **{f"{percent}% slowdowns found": called("slower", percent) for percent in PERCENTAGES},
        "Median time for a case": median_time([each.seconds for each in verdicts_of(gates)]),
        "Median time for a gate": median_time([gate.record.seconds for gate in gates]),
    }


def best_of_n_column(gates: Sequence[Gate]) -> dict[str, str]:
    """Judges a candidate's best sample by the base's in the last gate of that case and noise."""
    stored: dict[tuple[bool, str], float] = {}
    slower: dict[int, list[bool]] = collections.defaultdict(list)
    failed = []
    for gate in gates:
        answers = []
        for verdict in gate.verdicts:
            if verdict.first_pair_s is None:
                continue
            base_s, candidate_s = verdict.first_pair_s
            key = (gate.record.beside_neighbour, verdict.label)
            if key in stored:
                answers.append(candidate_s > (1 + verdict.threshold) * stored[key])
                slower[verdict.slowdown].append(answers[-1])
            stored[key] = base_s
        if gate.identical and len(answers) == len(gate.verdicts):
            failed.append(any(answers))
    return {
        FALSE_FAILURES: share(failed),
        "Unchanged cases called `slower`": share(slower[0]),
        **{f"{percent}% slowdowns found": share(slower[percent]) for percent in PERCENTAGES},
    }


def markdown_table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *others = ("| " + " | ".join(row) + " |" for row in [heading, *rows])
    return "\n".join([first, "|" + "---|" * len(heading), *others]).replace("|  |", "| |")


def error_rates(gates: Sequence[Gate]) -> str:
    columns = {
        "Gate, overall": gate_column(gates),
        "Quiet machine": gate_column([gate for gate in gates if not gate.record.beside_neighbour]),
        "Noisy neighbour": gate_column([gate for gate in gates if gate.record.beside_neighbour]),
        "Best of N against a stored run": best_of_n_column(gates),
    }
    rows = [
        [name, *(column.get(name, "") for column in columns.values())]
        for name in columns["Gate, overall"]
    ]
    return markdown_table(["", *columns], rows)


def measured_changes(gates: Sequence[Gate]) -> str:
    rows = []
    for percent in (0, *PERCENTAGES):
        ratios = [each.ratio for each in verdicts_of(gates, percent) if each.ratio is not None]
        if ratios:
            spread = (min(ratios), statistics.median(ratios), max(ratios))
            rows.append([f"{percent}%", *(f"{ratio - 1:+.1%}" for ratio in spread)])
    return markdown_table(["Slowdown", "Least measured", "Median", "Greatest"], rows)


def is_expected(verdict: Verdict) -> bool:
    """A slowdown that does not exceed the threshold may rightly get any of three verdicts."""
    if verdict.slowdown == 0:
        return verdict.word == "same"
    if verdict.slowdown / 100 <= verdict.threshold:
        return verdict.word in ("slower", "same", "inconclusive")
    return verdict.word == "slower"


def wrong_verdicts(gates: Sequence[Gate]) -> str:
    rows = []
    for gate in gates:
        for each in itertools.filterfalse(is_expected, gate.verdicts):
            change = "" if each.ratio is None else f"{each.ratio - 1:+.1%}"
            reason = " ".join(each.reason.split()).replace("|", "\\|")
            rows.append([gate.name, each.label, f"{each.slowdown}%", each.word, change, reason])
    if not rows:
        return "No verdict was wrong."
    return markdown_table(["Gate", "Case", "Slowdown", "Verdict", "Measured", "Reason"], rows)


def report(settings: Settings, gates: Sequence[Gate]) -> str:
    thresholds = sorted({each.threshold for each in verdicts_of(gates)})
    opening = (
        f"{len(gates)} gates of {settings.subject}, with a threshold of "
        + " or ".join(f"{100 * threshold:g}%" for threshold in thresholds)
        + (f" and the flags `{' '.join(settings.gate_flags)}`" if settings.gate_flags else "")
        + f", took {sum(gate.record.seconds for gate in gates) / 60:.1f} minutes."
    )
    remarks = collections.Counter(remark for gate in gates for remark in set(gate.remarks))
    parts = [opening, error_rates(gates), measured_changes(gates), wrong_verdicts(gates)]
    parts += [f"{count} of the gates said: {remark}" for remark, count in sorted(remarks.items())]
    return "\n\n".join(parts)
