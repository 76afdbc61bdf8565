"""What scripts/run builds for each kind of command line."""

import json
import os
import pathlib
import re
import shlex
import subprocess
import tempfile
import unittest

import needed_parts

ALGORITHMS = {path.stem for path in needed_parts.ROOT.glob("suites/*.cpp")}


def needed(command, has_gpu=False):
    flags = needed_parts.read_flags(shlex.split(command))
    return needed_parts.needed_parts(flags, ALGORITHMS, has_gpu)


def driver(*arguments):
    return subprocess.check_output([os.environ["PIXBENCH"], *arguments], text=True)


class NeededParts(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_a_plain_run_needs_the_algorithms_and_nothing_optional(self):
        for command in ("", "--image sobel.png", "--size=4k --resume", "'*'", "--preset quick"):
            self.assertEqual(needed(command), ALGORITHMS, command)

    def test_a_filter_needs_only_its_algorithms(self):
        self.assertEqual(needed("sobel"), {"sobel"})
        self.assertEqual(needed("--resume Local-Laplacian --out median"), {"local_laplacian"})
        self.assertEqual(needed("'s*' median/highway"), {"sobel", "stencil", "susan", "median"})
        self.assertEqual(needed("medain"), set())
        self.assertEqual(needed("--worker /mine"), set())

    def test_cuda_is_needed_with_a_gpu_or_when_named(self):
        self.assertEqual(needed("sobel", has_gpu=True), {"sobel", "cuda"})
        self.assertEqual(needed("sobel --require '*/cuda/*'"), {"sobel", "cuda"})
        self.assertEqual(needed("sobel --exclude '*/cuda/*'"), {"sobel"})

    def test_flags_ask_for_more(self):
        for flags, parts in {
            "--preset Standard": {"baselines", "opencl", "mpi"},
            "--preset=full": {"baselines", "opencl", "mpi"},
            "--ranks 2": {"mpi"},
            "--launcher 'srun -N 2'": {"mpi"},
            "--device 0": {"cuda", "opencl"},
            "--dump-source here": {"opencl"},
            "--isa AVX2 --isa baseline": {"avx2", "baseline"},
        }.items():
            self.assertEqual(needed("edges " + flags), {"edges"} | parts, flags)

    def test_a_worker_of_this_build_is_built(self):
        workers = shlex.quote(str(needed_parts.ROOT / "build/release/bin"))
        self.assertEqual(needed(f"sobel --worker {workers} --worker mine"), {"sobel"})
        self.assertEqual(needed(f"edges --worker {workers}/pixbench-worker-mpi"), {"edges", "mpi"})

    def test_a_config_file_counts_and_the_command_line_wins(self):
        config = self.folder / "my flags.toml"
        text = 'filters = ["edges"]\nisa = "avx2"\n[run]\nranks = [2]\n[gate]\npreset = "full"\n'
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            config.write_text(text, encoding=encoding)
            self.assertEqual(needed(f"--config '{config}'"), {"edges", "avx2", "mpi"})
        self.assertEqual(needed(f"sobel --config '{config}'"), {"sobel", "avx2", "mpi"})
        self.assertEqual(needed("sobel --config missing.toml"), {"sobel"})

    def test_a_build_keeps_the_parts_that_it_has(self):
        cache = self.folder / "CMakeCache.txt"
        self.assertEqual(needed_parts.built_parts(cache), set())
        cache.write_text("PIXBENCH_PARTS:STRING=mpi;sobel\n")
        self.assertEqual(needed_parts.built_parts(cache), {"mpi", "sobel"})
        cache.write_text("CMAKE_BUILD_TYPE:STRING=Release\n")
        self.assertEqual(needed_parts.built_parts(cache), {"all"})

    def test_naming_any_real_variant_builds_it(self):
        variants = json.loads(driver("list", "--json"))["variants"]
        self.assertTrue(variants)
        for variant in filter(lambda each: each["timed"], variants):
            algorithm, backend, schedule = variant["name"].split("/")
            parts = {algorithm} | ({variant["worker"]} & {"cuda", "opencl", "mpi"})
            # The baselines of the other backends are cheap, and are built with their backend.
            if variant["role"] == "baseline" and backend.startswith("halide"):
                parts.add("baselines")
            for pattern in (variant["name"], f"*/{backend}/*", f"*/{schedule}", f"*{schedule}"):
                self.assertLessEqual(parts, needed(shlex.quote(pattern)), pattern)

    def test_it_knows_which_flags_take_no_value(self):
        # In the help, a flag's value follows its name after a single space.
        rows = re.findall(r"^ {2,10}(?:(-h), *)?(--[a-z-]+)  ", driver("run", "--help"), re.M)
        switches = {name for row in rows for name in row if name}
        self.assertEqual(switches, needed_parts.SWITCHES)


if __name__ == "__main__":
    unittest.main()
