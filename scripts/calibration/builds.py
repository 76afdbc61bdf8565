"""The programs of tests/calibration, and the commands that gate them."""

import dataclasses
import hashlib
import json
import os
import pathlib
import subprocess

from calibration.schedule import Job

NUMPY_KERNELS = pathlib.Path(__file__).resolve().parents[2] / "tests/calibration/numpy_kernels.py"


@dataclasses.dataclass(frozen=True)
class Command:
    words: list[str]
    # These variables are added to the environment.
    variables: dict[str, str]

    def run(self) -> subprocess.CompletedProcess[str]:
        environment = os.environ | self.variables
        return subprocess.run(
            self.words, env=environment, capture_output=True, text=True, check=False
        )


def benchmarks_variable(job: Job) -> dict[str, str]:
    selection = job.selection
    case = " ".join([selection.type, *map(str, selection.size), selection.threads])
    return {"PIXBENCH_BENCHMARKS": "\n".join(f"{variant} {case}" for variant in job.slowdowns())}


def write_python_files(folder: pathlib.Path) -> list[pathlib.Path]:
    """Each file has its own amount of unrelated objects, which shift the kernels' allocations."""
    folder.mkdir(parents=True, exist_ok=True)
    files = []
    for count in (0, 7, 230, 5800):
        unrelated = f"\nUNRELATED = [bytearray(size) for size in range({count})]\n"
        files.append(folder / f"numpy_kernels_{count}.py")
        files[-1].write_text(NUMPY_KERNELS.read_text(encoding="utf-8") + unrelated, "utf-8")
    return files


class Builds:
    def __init__(self, folder: pathlib.Path, gbench: bool, python: bool) -> None:
        self.gbench = gbench
        self.python = python
        self.driver = folder.resolve() / "bin" / "pixbench"
        builds = folder.resolve() / "tests/calibration/builds"
        name = "benchmarks" if gbench else "pixbench-worker-cpu"
        self.programs = write_python_files(builds) if python else sorted(builds.glob(f"*/{name}"))
        if len(self.programs) < 2:
            raise FileNotFoundError(f"{folder} has not built the target 'calibration'")

    def digest(self) -> str:
        digest = hashlib.sha256()
        for path in [self.driver, *self.programs]:
            digest.update(path.read_bytes())
        return digest.hexdigest()

    def subject(self) -> str:
        """Says what is gated. A benchmark program is asked which library it has loaded."""
        if not self.gbench:
            return "NumPy kernels" if self.python else "pixbench workers"
        words = [str(self.programs[0]), "--benchmark_format=json"]
        done = Command(words, benchmarks_variable(Job(identical=True, index=0))).run()
        if done.returncode != 0:
            raise ChildProcessError(f"{words[0]} exited with {done.returncode}:\n{done.stderr}")
        version = json.loads(done.stdout)["context"].get("library_version")
        return f"Google Benchmark {version or 'of a version too old to report its number'}"

    def gate_command(self, job: Job, flags: list[str]) -> Command:
        base, candidate = (self.programs[side] for side in job.sides(len(self.programs)))
        slowdowns = job.slowdowns()
        words = [str(self.driver), "gate", *slowdowns, f"--seed={job.seed}", "--no-explain"]
        words += [f"--base={base}", f"--candidate={candidate}"]
        variables = {
            "PIXBENCH_SLOWED_PROGRAM": str(candidate),
            "PIXBENCH_SLOWDOWNS": "\n".join(
                f"{variant} {percent}" for variant, percent in slowdowns.items() if percent > 0
            ),
        }
        if self.gbench:
            words.append("--gbench")
            variables |= benchmarks_variable(job)
        else:
            selection = job.selection
            words += [f"--type={selection.type}", f"--threads={selection.threads}"]
            words.append("--size=" + "x".join(map(str, selection.size)))
        return Command(words + flags, variables)
