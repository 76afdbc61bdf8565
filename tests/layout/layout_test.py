"""Holds the code to the layout that docs/architecture.md describes."""

import pathlib
import re
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
TOP_FOLDERS = ("datasets", "harness", "reference", "reports", "suites", "variants")
ALGORITHM_FOLDERS = ("reference", "suites", "variants")
BACKEND_HEADERS = {"harness/backends/mpi/mpi.h", "harness/backends/opencl/opencl.h"}


def read_layers():
    """Returns each folder of the manual's table, with the folders that it names beside it."""
    page = (ROOT / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| `([a-z/]+)` \|.*\|([^|]*)\|$", page, re.M)
    folders = {folder.rpartition("/")[2]: folder for folder, _ in rows}
    return {folder: {folders[name] for name in re.findall(r"`(\w+)`", on)} for folder, on in rows}


LAYERS = read_layers()
SOURCES = {
    str(path.relative_to(ROOT)): re.sub(r"//.*", "", path.read_text())
    for folder in TOP_FOLDERS
    for path in sorted((ROOT / folder).rglob("*"))
    if path.suffix in (".h", ".cpp", ".cu", ".cuh")
}


def layer_of(path):
    return next((folder for folder in LAYERS if path.startswith(folder + "/")), None)


def below(layer):
    return {layer}.union(*map(below, LAYERS[layer]))


def may_include(source, header):
    if source.startswith(ALGORITHM_FOLDERS):
        return header.startswith((*ALGORITHM_FOLDERS, "harness/api/pixbench/", *BACKEND_HEADERS))
    return layer_of(source) is not None and layer_of(header) in below(layer_of(source))


def includes_of(text):
    for public, private in re.findall(r'^#include (?:<(pixbench/.*)>|"(.*)")', text, re.M):
        header = f"harness/api/{public}" if public else private
        if header.startswith(TOP_FOLDERS):
            yield header


def files_matching(pattern, *folders):
    return [
        name
        for name, text in SOURCES.items()
        if name.startswith(folders) and re.search(pattern, text)
    ]


class Layout(unittest.TestCase):
    def test_a_folder_includes_only_the_folders_below_it(self):
        edges = [(name, header) for name, text in SOURCES.items() for header in includes_of(text)]
        self.assertGreater(len(edges), 500)
        self.assertEqual([edge for edge in edges if not may_include(*edge)], [])

    def test_the_rule_refuses_an_include_from_above(self):
        self.assertFalse(may_include("harness/model/run.h", "reports/page.h"))
        self.assertFalse(may_include("harness/engines/run/a.cpp", "harness/cli/console.h"))
        self.assertFalse(may_include("harness/unlisted/a.cpp", "harness/base/text.h"))
        self.assertFalse(may_include("variants/a/b.cpp", "harness/worker/device.h"))

    def test_only_the_command_line_prints(self):
        printing = r"fmt::print|std::c(out|err)|\bf?printf\(|\bf?puts\("
        quiet = ("harness/engines", "harness/measure", "harness/model", "reports")
        self.assertEqual(files_matching(printing, *quiet), [])

    def test_one_file_starts_processes(self):
        self.assertEqual(
            files_matching(r"\b(v?fork|posix_spawnp?|popen|system)\(", "harness", "datasets"),
            ["harness/platform/process_start.cpp"],
        )

    def test_commands_time_variants_only_through_the_runner(self):
        commands = ("harness/cli", "harness/engines", "harness/standalone")
        self.assertEqual(files_matching(r"\b(Run|Sample)Request\b", *commands), [])

    def test_one_loop_takes_samples(self):
        self.assertEqual(
            files_matching(r"(\.|->)time_sample\(", "harness"), ["harness/worker/sampling.cpp"]
        )

    def test_the_harness_names_no_instruction_set(self):
        self.assertEqual(files_matching(r'"avx\w*"|_avx\d', "harness", "reports"), [])

    def test_fmt_join_comes_with_its_header(self):
        users = files_matching(r"fmt::join", *TOP_FOLDERS)
        self.assertEqual([name for name in users if "<fmt/ranges.h>" not in SOURCES[name]], [])


if __name__ == "__main__":
    unittest.main()
