"""Runs scripts/benchmark on a stand-in for the driver, whose times are scripted."""

import pathlib
import subprocess
import sys
import tempfile
import unittest

# Ours takes 2 s, or 6 s at a width of 1024. IPP is slower by another factor in each run.
DRIVER = """
import json, os, pathlib, sys
names = {"sobel/highway/a": "tuned", "sobel/halide/b": "tuned", "sobel/ipp/c": "peer",
         "sobel/vips/d": "peer", "sobel/reference/naive": "reference"}
if sys.argv[1] == "list":
    print(json.dumps({"variants": [
        {"name": name, "role": role, "timed": True, "devices": [],
         "isas": ["avx512", "avx2", "baseline"] if role == "tuned" else []}
        for name, role in names.items()]}))
    sys.exit()
values = lambda flag: [word.partition("=")[2] for word in sys.argv if word.startswith(flag + "=")]
(isa,), (out,) = values("--isa"), values("--out")
assert ("OPENCV_CPU_DISABLE" in os.environ) == (isa == "avx2")
with open(pathlib.Path(__file__).parent / "calls", "a") as calls:
    print(out, file=calls)
results = []
for size in values("--size"):
    width, height = map(int, size.split("x"))
    seconds = {"highway": 6 if width == 1024 else 2, "halide": 1, "vips": 100,
               "ipp": 2 * {"1": 9, "2": 1.5, "3": 3}[out[-1]]}
    for threads in values("--threads"):
        for name in names.keys() & sys.argv:
            results.append({
                "variant": name, "role": names[name], "algorithm": "sobel", "type": "u8",
                "case": size, "width": width, "height": height, "planes": 1, "dataset": "photo",
                "params": {}, "changed_params": [], "threads_used": int(threads),
                "isa": isa if names[name] == "tuned" else None, "floor_s": 1.6,
                "status": "wrong" if "--wrong" in sys.argv and "ipp" in name else "ok",
                "reason": "a pixel differs", "best_s": seconds[name.split("/")[1]]})
pathlib.Path(out).mkdir(parents=True)
pathlib.Path(out, "results.json").write_text(json.dumps(
    {"complete": True, "machine": {"cpu": "Z80"}, "warnings": [], "results": results}))
"""


class Benchmark(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        driver = self.folder / "bin" / "pixbench"
        driver.parent.mkdir()
        driver.write_text(f"#!{sys.executable}\n{DRIVER}")
        driver.chmod(0o755)

    def benchmark(self, *words):
        command = [sys.executable, "-B", "-m", "benchmarks", f"--from={self.folder}", *words]
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True)

    def test_peers_gives_the_median_ratio_for_each_execution_and_reuses_its_runs(self):
        for _ in range(2):
            done = self.benchmark("peers", "sobel", "--runs=3")
            self.assertEqual(done.returncode, 0, done.stderr)
            self.assertIn("| avx512, 1 thread | avx512, 2 threads | avx2, 1 thread |", done.stdout)
            self.assertIn("| sobel u8 3840x2160 photo |" + " 3.00 ipp (1.25) |" * 4, done.stdout)
        self.assertEqual(len((self.folder / "bin" / "calls").read_text().splitlines()), 6)

    def test_sizes_counts_our_halide_variants_as_rivals(self):
        done = self.benchmark("sizes", "sobel", "--runs=1", "--isa=avx2")
        self.assertIn("| sobel u8, avx2, 1 thread |" + " 0.50 halide |" * 6, done.stdout)

    def test_widths_names_a_slow_width(self):
        done = self.benchmark("widths", "sobel", "--runs=1", "--isa=avx2")
        self.assertIn("| 1.00 at 448 | 3.00 at 1024 | 1.00 at 1984 |", done.stdout)

    def test_a_wrong_peer_has_no_time_and_fails_the_benchmark(self):
        done = self.benchmark("peers", "sobel", "--runs=1", "--", "--wrong")
        self.assertEqual(done.returncode, 1)
        self.assertIn("50.00 vips", done.stdout)
        self.assertIn("sobel/ipp/c: wrong: a pixel differs", done.stdout)

    def test_an_unknown_algorithm_gets_the_valid_ones(self):
        done = self.benchmark("peers", "sobol")
        self.assertEqual(done.returncode, 2)
        self.assertIn("sobel, stencil", done.stderr)


if __name__ == "__main__":
    unittest.main()
