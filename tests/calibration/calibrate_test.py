"""Runs scripts/calibrate on a stand-in for the driver, whose verdicts are scripted."""

import collections
import json
import pathlib
import subprocess
import sys
import tempfile
import unittest

from calibration.schedule import schedule

# The stand-in calls a case slower from 3% on. script.json overrides that by the gate's seed.
DRIVER = """
import json, os, pathlib, sys
flags = dict(word[2:].partition("=")[::2] for word in sys.argv if word.startswith("--"))
script = json.loads((pathlib.Path(__file__).parent / "script.json").read_text())
override = script.get(flags["seed"], {})
assert os.environ["PIXBENCH_SLOWED_PROGRAM"] == flags["candidate"] != flags["base"]
slowed = dict(line.split() for line in os.environ["PIXBENCH_SLOWDOWNS"].splitlines())
verdicts = []
for variant in sys.argv[2:5]:
    ratio = 1 + int(slowed.get(variant, 0)) / 100
    verdicts.append({
        "variant": variant + "/u8" * ("gbench" in flags), "case": flags.get("size", ""),
        "verdict": "slower" if ratio > 1.025 else "same", "reason": "", "ratio": ratio,
        "threshold": float(flags.get("threshold", 2)) / 100, "duration_s": 1,
        "pair_times": [{"base_s": 1, "candidate_s": override.get("candidate_s", ratio)}]})
verdicts[0] |= override.get("first", {})
out = pathlib.Path(flags["out"])
out.mkdir()
(out / "gate.json").write_text(json.dumps({
    "verdicts": verdicts, "rule_changes": override.get("rules", []), "notices": [], "warnings": []
}))
sys.exit(override.get("exit", any(each["verdict"] in ("slower", "failed") for each in verdicts)))
"""
BENCHMARKS = """print('{"context": {"library_version": "v9.8.7"}}')"""
IDENTICAL_SEEDS = [str(job.seed) for job in schedule(4, 0)]


def row(report: str, name: str) -> list[str]:
    """Returns the cells of a table's row, without their percentages."""
    (line,) = (line for line in report.splitlines() if line.startswith(f"| {name} |"))
    return [cell.partition(" (")[0].strip() for cell in line.split("|")[2:-1]]


class Schedule(unittest.TestCase):
    def test_quiet_and_noisy_gates_have_the_same_cases_and_builds(self) -> None:
        seen: dict[bool, list[object]] = {False: [], True: []}
        for job in schedule(0, 96):
            seen[job.beside_neighbour].append((job.selection, job.slowdowns(), job.sides(4)))
        self.assertEqual(len(seen[True]), 48)
        self.assertEqual(seen[True], seen[False])

    def test_every_build_is_gated_against_every_other(self) -> None:
        self.assertEqual(
            {job.sides(4) for job in schedule(300, 0)},
            {(base, other) for base in range(4) for other in range(4) if base != other},
        )

    def test_every_selection_gets_every_slowdown(self) -> None:
        seen: dict[object, set[int]] = collections.defaultdict(set)
        for job in schedule(0, 96):
            seen[job.selection].update(job.slowdowns().values())
        self.assertEqual({frozenset(each) for each in seen.values()}, {frozenset({2, 3, 5, 10})})

    def test_a_run_cut_short_has_both_kinds_of_gate(self) -> None:
        self.assertEqual(sum(job.identical for job in schedule(300, 100)[:40]), 30)


class Script(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.folder / "out"
        self.write_program("bin/pixbench", DRIVER)
        for build in "ab":
            self.write_program(f"tests/calibration/builds/{build}/pixbench-worker-cpu", "")
            self.write_program(f"tests/calibration/builds/{build}/benchmarks", BENCHMARKS)
        self.script({})

    def write_program(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!{sys.executable}\n{text}")
        path.chmod(0o755)

    def script(self, overrides: dict[str, object]) -> None:
        (self.folder / "bin/script.json").write_text(json.dumps(overrides))

    def calibrate(self, flags: str, status: int = 0) -> str:
        words = [sys.executable, "-B", "-m", "calibration", f"--from={self.folder}"]
        words += [f"--out={self.out}", "--identical=0", "--slowed=0", *flags.split()]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def test_counts_and_lists_each_false_verdict(self) -> None:
        overrides: list[object] = [
            {"first": {"verdict": "failed", "reason": "x:\na|b", "ratio": None, "pair_times": []}},
            {"first": {"verdict": "faster"}},
            {"first": {"verdict": "inconclusive"}},
            {"exit": 1, "rules": ["A rule changed."]},
        ]
        self.script(dict(zip(IDENTICAL_SEEDS, overrides, strict=True)))
        report = self.calibrate("--identical=4")
        for name, cells in {
            "Gates failed on identical code": ["2 of 4", "1 of 2", "1 of 2"],
            "Unchanged cases called `slower`": ["0 of 12", "0 of 6", "0 of 6"],
            "Unchanged cases called `failed`": ["1 of 12", "1 of 6", "0 of 6"],
            "Unchanged cases called `faster`": ["1 of 12", "0 of 6", "1 of 6"],
            "Unchanged cases called `inconclusive`": ["1 of 12", "1 of 6", "0 of 6"],
        }.items():
            self.assertEqual(row(report, name)[:3], cells, name)
        self.assertRegex(report, r"identical-0000-quiet .* failed .* x: a\\\|b \|")
        self.assertNotIn("identical-0003", report)
        self.assertIn("1 of the gates said: A rule changed.", report)

    def test_only_a_slower_verdict_finds_a_slowdown(self) -> None:
        self.script({"0": {"first": {"verdict": "failed"}}, "2": {"first": {"verdict": "slower"}}})
        report = self.calibrate("--slowed=4")
        self.assertEqual(row(report, "2% slowdowns found")[:3], ["1 of 4", "0 of 2", "1 of 2"])
        self.assertEqual(row(report, "3% slowdowns found")[0], "6 of 6")
        self.assertEqual(row(report, "10% slowdowns found")[0], "-")
        self.assertEqual(row(report, "5%"), ["+5.0%"] * 3)

    def test_best_of_n_judges_a_case_by_its_last_gate(self) -> None:
        self.calibrate("--identical=1")
        first, later = self.out / "identical-0000-quiet", self.out / "identical-9999-quiet"
        first.rename(later)
        self.script({IDENTICAL_SEEDS[0]: {"candidate_s": 1.03}})
        report = self.calibrate("--identical=2")
        self.assertEqual(row(report, "Gates failed on identical code")[::3], ["0 of 3", "1 of 1"])
        self.assertEqual(row(report, "Unchanged cases called `slower`")[3], "3 of 3")

    def test_resumes_after_a_gate_that_did_not_finish(self) -> None:
        self.script({IDENTICAL_SEEDS[1]: {"exit": 2}})
        self.assertIn("exited with status 2", self.calibrate("--identical=2", status=2))
        self.assertIn("1 gates of", self.calibrate("--summary"))
        self.script({IDENTICAL_SEEDS[0]: {"exit": 1}})
        report = self.calibrate("--identical=2")
        self.assertEqual(row(report, "Gates failed on identical code")[0], "0 of 2")

    def test_refuses_to_mix_in_other_flags_or_programs(self) -> None:
        self.calibrate("--identical=1")
        self.assertIn("--restart", self.calibrate("--identical=1 -- --strict", status=2))
        self.write_program("tests/calibration/builds/a/pixbench-worker-cpu", "# Changed.")
        self.assertIn("--restart", self.calibrate("--identical=1", status=2))
        self.assertIn("1 gates of", self.calibrate("--slowed=1 --restart"))

    def test_gbench_states_its_library_and_passes_flags_on(self) -> None:
        report = self.calibrate("--gbench --slowed=1 --threshold=2.5 -- --min-time=0.01")
        self.assertIn("Google Benchmark v9.8.7, with a threshold of 2.5%", report)
        self.assertEqual(row(report, "3% slowdowns found")[0], "2 of 2")
        record = json.loads((self.out / "slowed-0000-quiet/calibration.json").read_text())
        self.assertIn("--min-time=0.01", record["command"])

    def test_python_gates_two_different_files_of_numpy_kernels(self) -> None:
        report = self.calibrate("--python --slowed=1")
        self.assertIn("1 gates of NumPy kernels", report)
        self.assertEqual(row(report, "5% slowdowns found")[0], "2 of 2")

    def test_a_summary_of_nothing_is_an_error(self) -> None:
        self.assertIn("holds no finished gate", self.calibrate("--summary", status=2))


if __name__ == "__main__":
    unittest.main()
