import json
import subprocess
import sys
import textwrap

import pytest

HEADER = "import os, sys, time\nimport numpy as np\nimport pixbench\n"
INVERT = """
@pixbench.algorithm("invert", types=["u8"])
def _(input):
    return 255 - input
"""


class User:
    """Runs the package's command in an empty folder."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, source, name="kernels.py", header=HEADER + INVERT):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(header + textwrap.dedent(source))
        return path

    def pixbench(self, *words, status=0):
        command = [sys.executable, "-B", "-m", "pixbench", *map(str, words)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stdout + done.stderr
        return done

    def run(self, *flags, status=0, size="96x64", threads=1):
        """Returns each result by the last word of its variant's name."""
        self.done = self.pixbench(
            *("run", "--worker=kernels.py", f"--size={size}", f"--threads={threads}"),
            *("--samples=3", "--out=out", *flags),
            status=status,
        )
        self.file = json.loads((self.folder / "out/results.json").read_text())
        return {each["variant"].rpartition("/")[2]: each for each in self.file["results"]}

    def gate(self, *flags, status=0):
        """The threshold is one that no noise reaches."""
        self.pixbench(
            *("gate", "--size=96x64", "--threads=1", "--threshold=900", "--out=gate", *flags),
            status=status,
        )
        return json.loads((self.folder / "gate/gate.json").read_text())

    def git(self, *words):
        identity = ["-c", "user.name=pixbench", "-c", "user.email=pixbench@example.org"]
        return subprocess.check_output(["git", *identity, *words], text=True).strip()


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PIXBENCH_PYTHON", raising=False)
    return User(tmp_path)
