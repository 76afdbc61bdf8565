"""Reads what the command `pixbench` wrote."""

import dataclasses
import json
import os
import subprocess
import warnings
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from pixbench._installation import driver
from pixbench._records import Point, Result, Subject, Verdict

FORMAT = 1
Json = dict[str, Any]
Record = TypeVar("Record", bound=Subject)


def _record(kind: type[Record], stored: Json, **derived: Any) -> Record:
    values = stored | derived
    # A column that mixed numbers with "all" could not be sorted.
    if values.get("threads") is not None:
        values["threads"] = str(values["threads"])
    if values.get("time"):
        values["time"] = datetime.fromisoformat(values["time"].replace("Z", "+00:00"))
    fields: Json = {each.name: values.get(each.name) for each in dataclasses.fields(kind)}
    return kind(**fields)


def _origin(file: Json) -> Json:
    source = file.get("source", {})
    return {
        "cpu": file["machine"]["cpu"],
        "commit": source.get("commit"),
        "branch": source.get("branch"),
        "time": file.get("started"),
    }


def _results(run: Json) -> Iterator[Result]:
    for result in run["results"]:
        checked = result.get("role") != "unchecked" and result.get("reference") != "none"
        yield _record(Result, result, checked=checked, **_origin(run))


def _verdicts(gate: Json) -> Iterator[Verdict]:
    base = gate["base"].get("source", {}).get("commit")
    for verdict in gate["verdicts"]:
        low, high = verdict.get("interval") or (None, None)
        derived = {"ratio_low": low, "ratio_high": high, "reason": verdict.get("reason") or None}
        yield _record(Verdict, verdict, base_commit=base, **derived, **_origin(gate))


def _points(history: Json) -> Iterator[Point]:
    for complaint in history.get("unread", []):
        warnings.warn(complaint, stacklevel=3)
    for series in history["series"] + history.get("never_timed", []):
        subject = series | {"series": series["id"]}
        steps = {step["commit"]: step["ratio"] for step in series["steps"] if step["commit"]}
        for point in series["points"]:
            yield _record(Point, subject, step_ratio=steps.get(point["commit"]), **point)
        for link in series["chain"]:
            yield _record(Point, subject, **link)
        for failure in series["failures"]:
            yield _record(Point, subject, commit=failure["commit"], failure=failure["reason"])


def _history_of(store: Path) -> bytes:
    done = subprocess.run(
        [driver(), "history", "show", "--json", f"--store={store}"],
        capture_output=True,
        check=False,
    )
    if done.returncode != 0:
        raise ValueError(done.stderr.decode(errors="replace").strip())
    return done.stdout


def load(path: str | os.PathLike[str]) -> list[Result] | list[Verdict] | list[Point]:
    """Returns a run's results, a gate's verdicts or a history's points, for `pandas.DataFrame`.

    `path` is a results.json, gate.json or score.json, the folder of one, a history store, or what
    `history show --json` wrote. Anything else raises `ValueError`, or `OSError` if it is not there.
    """
    place = Path(path)
    names = ("", "results.json", "gate.json", "score.json")
    files = [place / name for name in names if (place / name).is_file()]
    content = (
        _history_of(place) if place.is_dir() and not files else [*files, place][0].read_bytes()
    )
    try:
        file = json.loads(content)
        if file["format"] != FORMAT:
            raise ValueError(f"it has format {file['format']}, and this pixbench reads {FORMAT}")
        if "results" in file:
            return list(_results(file))
        return list(_verdicts(file)) if "verdicts" in file else list(_points(file))
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        cause = f"it has no field {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{place} is no run, gate or history of pixbench: {cause}") from error
