"""Times the best Highway variant of each algorithm, and prints the median ratios of several runs.

peers: against the other libraries, at 3840x2160.
sizes: against those and our Halide variants, from 256x256 to 7680x4320.
widths: against itself, at widths near powers of two.

Finished runs are kept and reused, so use a new --out after a change. Flags after -- go to each run.
"""

import argparse
import itertools
import pathlib
import signal
import sys

from benchmarks import runs, tables
from benchmarks.cases import SWEEPS, each

BUILD = pathlib.Path(__file__).resolve().parents[2] / "build" / "release"
TABLES = {"peers": tables.peers, "sizes": tables.sizes, "widths": tables.widths}


def measure(arguments: argparse.Namespace, flags: list[str]) -> runs.Measured:
    name = arguments.benchmark
    known = sorted({sweep.algorithm for sweep in SWEEPS[name]})
    if unknown := set(arguments.algorithms) - set(known):
        raise ValueError(f"{name} has no {min(unknown)}; its algorithms are {', '.join(known)}")
    runner = runs.Runner(arguments.build / "bin" / "pixbench", arguments.worker, arguments.out)
    threads = each("threads", *(arguments.threads or ([1, 2] if name == "peers" else [1])))
    backends = {"highway", "halide"} if name == "sizes" else {"highway"}
    measured = runs.Measured()
    # The repeats of a case lie far apart, so that one slow minute cannot spoil them all.
    for number, isa, sweep in itertools.product(
        range(1, arguments.runs + 1), arguments.isa or runner.usual_isas(), SWEEPS[name]
    ):
        if sweep.algorithm not in (arguments.algorithms or known):
            continue
        variants = runner.variants(sweep.algorithm, backends, has_peers=name != "widths")
        if not any("/highway/" in variant for variant in variants):
            raise ValueError(f"the build has no Highway variant of {sweep.algorithm}")
        runs.add_run(runner.run(variants, [*sweep.flags, *threads, *flags], isa, number), measured)
    return measured


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse_arguments(words: list[str]) -> tuple[argparse.Namespace, list[str]]:
    """Returns the script's own flags, and those for the runs."""
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark",
        description=__doc__,
        allow_abbrev=False,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("benchmark", choices=TABLES)
    add("algorithms", nargs="*", metavar="ALGORITHM")
    add("--runs", type=count, default=5, metavar="N", help="the runs of each case (5)")
    add("--isa", action="append", metavar="NAME", help="the best one, and avx2")
    add("--threads", action="append", type=count, metavar="N", help="1, and for peers also 2")
    add("--worker", action="append", default=[], metavar="PATH", help="as in pixbench run")
    add("--out", type=pathlib.Path, default="pixbench-benchmark", metavar="DIR")
    add("--from", dest="build", type=pathlib.Path, default=BUILD, metavar="BUILD_FOLDER")
    end = words.index("--") if "--" in words else len(words)
    return parser.parse_intermixed_args(words[:end]), words[end + 1 :]


def main() -> int:
    arguments, flags = parse_arguments(sys.argv[1:])
    measured = measure(arguments, flags)
    print(TABLES[arguments.benchmark](measured.cases), end="\n\n")
    print("\n".join(f"- {note}" for note in sorted(measured.notes)))
    return int(measured.has_failure)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (OSError, ValueError) as error:
        print(f"benchmark: {error}", file=sys.stderr)
        sys.exit(2)
