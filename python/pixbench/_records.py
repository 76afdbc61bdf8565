"""The rows that `load` returns. docs/result-fields.md and docs/files.md define their fields."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Subject:
    """Which variant ran on which case, where and when."""

    variant: str
    case: str
    algorithm: str
    role: str | None
    revision: int
    type: str
    width: int
    height: int
    planes: int
    params: dict[str, Any]
    dataset: str
    threads: str | None
    """The number that was asked for, or `all`. It is None on a device."""
    threads_used: int | None
    ranks: int | None
    isa: str | None
    device_name: str | None
    cache: str
    cpu: str
    commit: str | None
    branch: str | None
    time: datetime | None


@dataclass(frozen=True, kw_only=True)
class Result(Subject):
    """One variant on one case in a run. Unless its status is `ok`, it has a reason and no times."""

    status: str
    reason: str | None
    checked: bool
    best_s: float | None
    median_s: float | None
    spread: float | None
    first_call_s: float | None
    floor_s: float | None
    megapixels_per_s: float | None
    gigabytes_per_s: float | None
    gigaflops: float | None
    max_error: float | None
    cpus_used: float | None
    allocates_output: bool | None
    samples_s: list[float] | None
    knobs: dict[str, str] | None
    counters: dict[str, float] | None


@dataclass(frozen=True, kw_only=True)
class Verdict(Subject):
    """One comparison of a gate. A ratio is the candidate's time divided by the base's."""

    verdict: str
    base_variant: str
    base_commit: str | None
    ratio: float | None
    ratio_low: float | None
    ratio_high: float | None
    threshold: float
    pairs: int
    reason: str | None
    sentence: str


@dataclass(frozen=True, kw_only=True)
class Point(Subject):
    """One entry of a series in a history: a run's time, a gate's ratio, or a failure."""

    series: str
    machine: str
    best_s: float | None = None
    step_ratio: float | None = None
    """If the series stepped at this commit, its time afterwards divided by that before."""
    ratio: float | None = None
    chained_ratio: float | None = None
    failure: str | None = None
