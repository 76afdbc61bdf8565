"""Checks that the tutorial's code and commands work, and that the manual's links resolve."""

import os
import pathlib
import re
import shlex
import subprocess
import tempfile
import unittest
import urllib.parse

ROOT = pathlib.Path(__file__).resolve().parents[2]
TUTORIAL = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
FENCED_BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)

# A comparison that has a change, an interval and some pairs, whatever its verdict is.
GATE_ROW = r"% +\S+ to \S+ +\d+ +transpose/mine/tiles"

# For each section of the tutorial, and each of its pixbench commands in order: the exit status, and
# patterns that the standard output must hold. None of them may depend on a measured time.
EXPECTED = {
    "Build a worker": [(0, "transpose/reference/naive", "transpose/mine/per_pixel")],
    "Check it": [(0, r"transpose/mine/per_pixel +ok")],
    "Read a failure": [
        (1, "transpose/broken/strips: wrong", "transpose/u8/1x1/", "never written", "replay: ")
    ],
    "Time it": [(0, r"best +median +spread +MP/s +GB/s +GFLOP/s +of floor", r"\b2 ok")],
    "Use threads": [(0, "threads=1", "threads=all", r"mine/parallel_tiles +\d")],
    "Decline a case": [
        (0, *(f"mine/{name} +ok" for name in ("parallel_tiles", "per_pixel", "strips", "tiles")))
    ],
    "Add your own algorithm": [
        (0, r"row_blur/mine/running_sum +ok +\d+ +0 +1\b"),
        (0, "radius=2", "radius=8", r"\b4 ok"),
    ],
    "Compare two variants": [(0, GATE_ROW)],
    "Gate one build against another": [(0, GATE_ROW)],
}

# The test appends these flags to save time, and so that noise cannot fail a gate.
EXTRA_FLAGS = {"run": ["--samples", "3"], "gate": ["--size", "200x100", "--threshold", "10000"]}


def blocks(text, *languages):
    return [body for language, body in FENCED_BLOCK.findall(text) if language in languages]


def tutorial_commands():
    """Yields the heading of each section that has shell commands, and the words of each command."""
    for section in re.split(r"^## ", TUTORIAL, flags=re.MULTILINE):
        lines = "".join(blocks(section, "sh")).splitlines()
        if lines:
            yield section.partition("\n")[0], [shlex.split(line, comments=True) for line in lines]


def prose(page):
    return FENCED_BLOCK.sub("", page.read_text(encoding="utf-8"))


def links(page):
    """Returns the targets of a page's inline links, images and link definitions."""
    text = re.sub(r"`[^`\n]*`", "code", prose(page))
    inline = re.findall(r"\]\(([^)\s]+)[^)]*\)", text)
    return inline + re.findall(r"^\[[^\]^]+\]: +(\S+)", text, re.MULTILINE)


def anchors(page):
    """Returns the anchors that GitHub gives a page's headings, and those written in HTML."""
    text = prose(page)
    found = set(re.findall(r'<a (?:id|name)="([^"]+)"', text))
    for heading in re.findall(r"^#+ +(.+?) *$", text, re.MULTILINE):
        shown = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", heading)
        first = re.sub(r"[^\w -]", "", shown.lower()).replace(" ", "-")
        anchor, repeats = first, 0
        while anchor in found:
            repeats += 1
            anchor = f"{first}-{repeats}"
        found.add(anchor)
    return found


def broken_links(page):
    broken = []
    for link in links(page):
        url = urllib.parse.urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = page.parent / urllib.parse.unquote(url.path) if url.path else page
        needs_anchor = url.fragment and target.suffix == ".md"
        if not target.exists() or (needs_anchor and url.fragment not in anchors(target)):
            broken.append(link)
    return broken


class Tutorial(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))

    def test_every_code_block_is_part_of_an_example_file(self):
        example = ROOT / "examples/tutorial"
        for language, pattern in (("cpp", "*.cpp"), ("cmake", "CMakeLists.txt")):
            sources = [path.read_text(encoding="utf-8") for path in example.glob(pattern)]
            self.assertTrue(blocks(TUTORIAL, language))
            for block in blocks(TUTORIAL, language):
                with self.subTest(block=block.partition("\n")[0]):
                    self.assertTrue(any(block in source for source in sources), block)

    def test_no_block_has_a_language_that_these_tests_would_miss(self):
        languages = {language for language, _ in FENCED_BLOCK.findall(TUTORIAL)}
        self.assertLessEqual(languages, {"cpp", "cmake", "sh", "text"})

    def test_the_commands_do_what_the_page_says(self):
        # The project's own build has made the worker, so the page's CMake commands are not run.
        worker = pathlib.Path(os.environ["PIXBENCH_TUTORIAL_WORKER"]).resolve()
        (self.folder / "build").mkdir()
        (self.folder / "build" / worker.name).symlink_to(worker)
        tested = []
        for heading, commands in tutorial_commands():
            for words in commands:
                if words[0] == "cp":
                    subprocess.run(words, cwd=self.folder, check=True)
            commands = [words for words in commands if words[0] == "pixbench"]
            if commands:
                tested.append(heading)
                for words, expected in zip(commands, EXPECTED[heading], strict=True):
                    with self.subTest(command=shlex.join(words)):
                        self.check_command(words, *expected)
        self.assertEqual(tested, list(EXPECTED))

    def check_command(self, words, status, *patterns):
        finished = subprocess.run(
            [os.environ["PIXBENCH"], *words[1:], *EXTRA_FLAGS.get(words[1], [])],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(finished.returncode, status, finished.stdout + finished.stderr)
        for pattern in patterns:
            self.assertRegex(finished.stdout, pattern)
        # The reader can paste the command that a failure prints, and gets the same failure.
        replay = re.search(r"replay: (.+)", finished.stdout)
        if replay and shlex.split(replay[1])[1:] != words[1:]:
            self.check_command(shlex.split(replay[1]), status, *patterns)


class Links(unittest.TestCase):
    maxDiff = None

    def test_every_relative_link_and_anchor_resolves(self):
        pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]
        broken = [
            f"{page.relative_to(ROOT)}: {link}" for page in pages for link in broken_links(page)
        ]
        self.assertEqual(sorted(broken), [])

    def test_a_missing_file_or_anchor_is_found(self):
        page = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory())) / "page.md"
        page.write_text(
            "# The `run` command, again\n## Flags\n## Flags\n"
            "[a](#the-run-command-again) [`b`](page.md#flags-1) [c](https://example.org/none)\n"
            "`kernels[0](in)`\n```sh\n# Comment\n[d](in-a-block.md)\n```\n"
            "[e](none.md) [f](#comment) ![g](none.png)\n\n[h]: page.md#none\n"
        )
        self.assertEqual(broken_links(page), ["none.md", "#comment", "none.png", "page.md#none"])


if __name__ == "__main__":
    unittest.main()
