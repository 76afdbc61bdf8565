"""Calls `pixbench run`, and reads the times of each case from its results."""

import collections
import dataclasses
import hashlib
import json
import os
import pathlib
import subprocess
import sys
from typing import Any

# `--isa` does not reach OpenCV, nor the copy of IPP inside it, so these variables hold them.
HELD_TO_AVX2 = {"OPENCV_CPU_DISABLE": "AVX512F,AVX512-SKX,AVX512-ICL", "OPENCV_IPP": "avx2"}
# After these statuses, results.json says what happened to each variant.
FINISHED_STATUSES = (0, 1, 77)


@dataclasses.dataclass(frozen=True)
class Time:
    variant: str
    role: str
    seconds: float

    @property
    def backend(self) -> str:
        return self.variant.split("/")[1]


@dataclasses.dataclass
class Case:
    """One case of one run, whose variants were timed by turns."""

    name: str
    size: tuple[int, int, int]
    dataset: str
    isa: str
    threads: int
    floor_s: float
    times: list[Time]


@dataclasses.dataclass
class Measured:
    cases: list[Case] = dataclasses.field(default_factory=list)
    # These are sentences about the machine, and about each variant that has no time.
    notes: set[str] = dataclasses.field(default_factory=set)
    has_failure: bool = False


def name_of(result: dict[str, Any]) -> str:
    changed = (f"{name}={result['params'][name]}" for name in result["changed_params"])
    return " ".join([result["algorithm"], result["type"], *changed])


def add_run(run: dict[str, Any], measured: Measured) -> None:
    measured.notes.add(f"The CPU is {run['machine']['cpu']}.")
    measured.notes.update(run["warnings"])
    by_case = collections.defaultdict(list)
    for result in run["results"]:
        if result["status"] == "ok":
            by_case[result["algorithm"], result["case"], result["threads_used"]].append(result)
        else:
            measured.has_failure |= result["status"] != "skipped"
            measured.notes.add(f"{result['variant']}: {result['status']}: {result['reason']}")
    for results in by_case.values():
        first = results[0]
        measured.cases.append(
            Case(
                name=name_of(first),
                size=(first["width"], first["height"], first["planes"]),
                dataset=first["dataset"],
                isa=next((result["isa"] for result in results if result["isa"]), ""),
                threads=first["threads_used"],
                floor_s=first["floor_s"],
                times=[Time(each["variant"], each["role"], each["best_s"]) for each in results],
            )
        )


class Runner:
    def __init__(self, driver: pathlib.Path, workers: list[str], out: pathlib.Path) -> None:
        self._driver = driver
        self._workers = [f"--worker={worker}" for worker in workers]
        self._out = out
        listed = json.loads(self._call(["list", "--json"], {}))["variants"]
        self._variants = [each for each in listed if each["timed"] and not each["devices"]]

    def usual_isas(self) -> list[str]:
        """Returns the machine's best instruction set, and AVX2 if that is another one."""
        isas = max((variant["isas"] for variant in self._variants), key=len)
        return [isa for isa in isas if isa in (isas[0], "avx2")]

    def variants(self, algorithm: str, backends: set[str], has_peers: bool) -> list[str]:
        """Returns the tuned CPU variants of these backends, and the peers if they are wanted."""
        return [
            variant["name"]
            for variant in self._variants
            if (parts := variant["name"].split("/"))[0] == algorithm
            and (
                (variant["role"] == "tuned" and parts[1] in backends)
                or (variant["role"] == "peer" and has_peers and parts[1] not in ("cub", "npp"))
            )
        ]

    def _call(self, words: list[str], variables: dict[str, str]) -> str:
        done = subprocess.run(
            [str(self._driver), *words, *self._workers],
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        if done.returncode not in FINISHED_STATUSES:
            raise ChildProcessError(f"pixbench exited with {done.returncode}:\n{done.stderr}")
        return done.stdout

    def run(self, variants: list[str], flags: list[str], isa: str, number: int) -> dict[str, Any]:
        """Returns the results of that run, which are reused if the output folder has them."""
        words = ["run", *variants, *flags, f"--isa={isa}"]
        digest = hashlib.sha256(json.dumps(words + self._workers).encode()).hexdigest()[:8]
        folder = self._out / f"{variants[0].partition('/')[0]}-{isa}-{digest}-{number}"
        file = folder / "results.json"
        if file.exists() and json.loads(file.read_text())["complete"]:
            print(f"Reusing {folder}", file=sys.stderr)
        else:
            print(f"Measuring {folder}", file=sys.stderr)
            self._call([*words, f"--out={folder}"], HELD_TO_AVX2 if isa == "avx2" else {})
        results: dict[str, Any] = json.loads(file.read_text())
        return results
