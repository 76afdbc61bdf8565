"""Gates builds with known differences, alternately with and without a noisy neighbour.

Finished gates are kept, so an interrupted calibration resumes where it stopped.
"""

import argparse
import contextlib
import dataclasses
import hashlib
import pathlib
import random
import shutil
import signal
import subprocess
import sys
import time

from calibration import figures
from calibration.neighbour import neighbour

BUILD = pathlib.Path(__file__).resolve().parents[2] / "build" / "release"
MOST_KERNELS = 16


@dataclasses.dataclass(frozen=True)
class Job:
    identical: bool
    index: int

    @property
    def beside_neighbour(self) -> bool:
        return self.index % 2 == 1

    @property
    def name(self) -> str:
        kind = "identical" if self.identical else "slowed"
        return f"{kind}-{self.index:04}-{'neighbour' if self.beside_neighbour else 'quiet'}"

    def variants(self, kernels: list[str]) -> list[str]:
        """A slowed gate includes every slowdown, and each kernel cycles through them over gates."""
        if len(kernels) > MOST_KERNELS:
            kernels = random.Random(self.index // 2).sample(kernels, MOST_KERNELS)
        extras = (0,) if self.identical else (0, *figures.SLOWDOWNS)
        return [
            f"{kernel}/test/plus_{extras[(number + self.index // 2) % len(extras)]}"
            for number, kernel in enumerate(kernels)
        ]


class Builds:
    def __init__(self, folder: pathlib.Path, gbench: str | None) -> None:
        self.driver = folder / "bin" / "pixbench"
        self.flags = ["--gbench"] if gbench else []
        pattern = f"*/benchmarks-{gbench}-*" if gbench else "*/pixbench-worker-*"
        workers = sorted((folder / "tests" / "calibration").glob(pattern))
        workers = [path for path in workers if path.is_file()]
        if len(workers) < 2:
            raise FileNotFoundError(f"{folder} has not built the target 'calibration'")
        self.base, *self.candidates = workers
        listing = "--benchmark_list_tests" if gbench else "--list-variants"
        names = subprocess.check_output([self.base, listing], text=True).split()
        self.kernels = sorted({name.partition("/")[0] for name in names})

    def digest(self) -> str:
        programs = [self.driver, self.base, *self.candidates]
        return hashlib.sha256(b"".join(path.read_bytes() for path in programs)).hexdigest()


def run_gate(job: Job, builds: Builds, out: pathlib.Path) -> None:
    unfinished = out / "unfinished"
    seed = 2 * job.index + job.identical
    candidate = builds.candidates[job.index // 2 % len(builds.candidates)]
    command = [str(builds.driver), "gate", *job.variants(builds.kernels), f"--seed={seed}"]
    command += [f"--base={builds.base}", f"--candidate={candidate}", f"--out={unfinished}"]
    command += builds.flags
    shutil.rmtree(unfinished, ignore_errors=True)
    with neighbour(seed) if job.beside_neighbour else contextlib.nullcontext():
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        raise ChildProcessError(f"the gate exited with status {done.returncode}:\n{done.stderr}")
    unfinished.rename(out / job.name)
    print(f"{job.name}: {done.stdout.splitlines()[-1]}", file=sys.stderr)


def claim_folder(out: pathlib.Path, builds: Builds, restart: bool) -> None:
    """Refuses to mix in gates of another build, which would skew the metrics.

    Earlier gates are deleted only on a restart.
    """
    out.mkdir(parents=True, exist_ok=True)
    stamp = out / "builds.sha256"
    earlier = [*out.glob("identical-[0-9]*-*"), *out.glob("slowed-[0-9]*-*")]
    if restart:
        for folder in earlier:
            shutil.rmtree(folder)
    elif earlier and stamp.read_text() != builds.digest():
        raise ValueError(f"{out} holds gates of another build; give --restart, or another --out")
    stamp.write_text(builds.digest())


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/calibrate", description=__doc__)
    add = parser.add_argument
    add("--identical", type=count, default=100, metavar="N", help="gates on identical code (100)")
    add("--slowed", type=count, default=30, metavar="N", help="gates with slowdowns (30)")
    add("--seconds", type=float, metavar="S", help="start no gate after this long")
    add("--gbench", nargs="?", const="aligned", choices=["aligned", "unaligned"], help="that mode")
    add("--restart", action="store_true", help="drop the gates that are already there")
    add("--out", type=pathlib.Path, default="pixbench-calibration", metavar="DIR")
    add("--from", dest="build", type=pathlib.Path, default=BUILD, metavar="BUILD_FOLDER")
    return parser.parse_args()


def calibrate(arguments: argparse.Namespace) -> int:
    builds = Builds(arguments.build, arguments.gbench)
    out: pathlib.Path = arguments.out
    claim_folder(out, builds, arguments.restart)
    totals = {True: arguments.identical, False: arguments.slowed}
    jobs = [Job(identical, index) for identical, total in totals.items() for index in range(total)]
    # Both kinds advance together, so that stopping early leaves some of each.
    jobs.sort(key=lambda job: job.index / totals[job.identical])

    status = 0
    start = time.monotonic()
    try:
        for job in jobs:
            in_time = arguments.seconds is None or time.monotonic() - start < arguments.seconds
            if in_time and not (out / job.name).exists():
                run_gate(job, builds, out)
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    finished = [out / job.name / "gate.json" for job in jobs if (out / job.name).exists()]
    if finished:
        print(figures.table(finished))
    if len(finished) < len(jobs):
        print(f"{len(finished)} of {len(jobs)} gates are done; run it again to go on.")
    return status


if __name__ == "__main__":
    try:
        sys.exit(calibrate(parse_arguments()))
    except (OSError, ValueError) as error:
        print(f"calibrate: {error}", file=sys.stderr)
        sys.exit(2)
