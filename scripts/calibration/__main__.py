"""Gates builds with known differences, alternately with and without a noisy neighbour.

Finished gates are kept, so an interrupted calibration resumes where it stopped.
Flags after -- go to every gate.
"""

import argparse
import contextlib
import pathlib
import shutil
import signal
import sys
import time

from calibration import figures, results
from calibration.builds import Builds
from calibration.neighbour import neighbour
from calibration.schedule import Job, schedule

BUILD = pathlib.Path(__file__).resolve().parents[2] / "build" / "release"
# A gate that passes, fails or is inconclusive has run to its end.
FINISHED_STATUSES = (0, 1, 3)


def run_gate(job: Job, builds: Builds, flags: list[str], out: pathlib.Path) -> results.Record:
    unfinished = out / "unfinished"
    shutil.rmtree(unfinished, ignore_errors=True)
    command = builds.gate_command(job, [f"--out={unfinished}", *flags])
    with neighbour(job.seed) if job.beside_neighbour else contextlib.nullcontext():
        started, start = time.time(), time.monotonic()
        done = command.run()
        seconds = time.monotonic() - start
    if done.returncode not in FINISHED_STATUSES:
        raise ChildProcessError(f"{job.name} exited with status {done.returncode}:\n{done.stderr}")
    record = results.Record(
        started=started,
        seconds=seconds,
        beside_neighbour=job.beside_neighbour,
        slowdowns=job.slowdowns(),
        exit_status=done.returncode,
        command=command.words,
        variables=command.variables,
    )
    results.write(unfinished / results.RECORD_FILE, record)
    unfinished.rename(out / job.name)
    return record


def calibrate(arguments: argparse.Namespace, flags: list[str]) -> None:
    out: pathlib.Path = arguments.out
    builds = Builds(arguments.build, arguments.gbench, arguments.python)
    settings = results.Settings(builds.subject(), flags, builds.digest())
    results.claim(out, settings, arguments.restart)
    print(f"Gating {settings.subject}.", file=sys.stderr)
    jobs = schedule(arguments.identical, arguments.slowed, arguments.python)
    left = [job for job in jobs if not (out / job.name).exists()]
    start = time.monotonic()
    for number, job in enumerate(left, len(jobs) - len(left) + 1):
        if arguments.seconds is not None and time.monotonic() - start >= arguments.seconds:
            print("The time is up. Run it again to go on.", file=sys.stderr)
            return
        record = run_gate(job, builds, flags, out)
        outcome = f"exit {record.exit_status} after {record.seconds:.1f} s"
        print(f"{number} of {len(jobs)}, {job.name}: {outcome}", file=sys.stderr)


def count(text: str) -> int:
    if int(text) < 0:
        raise ValueError(text)
    return int(text)


def parse_arguments(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Returns the script's own flags, and those for the gates."""
    parser = argparse.ArgumentParser(
        prog="scripts/calibrate", description=__doc__, allow_abbrev=False
    )
    add = parser.add_argument
    add("--identical", type=count, default=300, metavar="N", help="gates on identical code (300)")
    add("--slowed", type=count, default=96, metavar="N", help="gates with slowdowns (96)")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--gbench", action="store_true", help="gate Google Benchmark programs")
    kind.add_argument("--python", action="store_true", help="gate NumPy kernels")
    add("--threshold", metavar="PERCENT", help="the gates' threshold")
    add("--seconds", type=float, metavar="S", help="start no gate after this long")
    add("--out", type=pathlib.Path, default="pixbench-calibration", metavar="DIR")
    add("--restart", action="store_true", help="drop the gates that are already there")
    add("--summary", action="store_true", help="only print the tables of the gates that are there")
    add("--from", dest="build", type=pathlib.Path, default=BUILD, metavar="BUILD_FOLDER")
    end = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:end])
    threshold = [] if arguments.threshold is None else [f"--threshold={arguments.threshold}"]
    return arguments, threshold + words[end + 1 :]


def main() -> int:
    arguments, flags = parse_arguments(sys.argv[1:])
    status = 0
    try:
        if not arguments.summary:
            calibrate(arguments, flags)
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    if gates := results.read_gates(arguments.out):
        print(figures.report(results.read_settings(arguments.out), gates))
    elif arguments.summary:
        raise ValueError(f"{arguments.out} holds no finished gate")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError) as error:
        print(f"calibrate: {error}", file=sys.stderr)
        sys.exit(2)
