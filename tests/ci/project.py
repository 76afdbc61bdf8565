"""A scratch project whose build makes a scripted worker, with its remote and its forge."""

import json
import os
import pathlib
import shutil
import subprocess
import tempfile
import unittest

from forge import Forge
from runners import ROOT

# Each part would leave a file named `ran`, or break a request, if it were not taken as text.
ODD_BRANCH = "$(touch${IFS}ran)`touch${IFS}ran`;'\"&head=x#@all"
ODD_MESSAGE = "$(touch ran) `touch ran` '\" @all <img src=x>"
BUILD = """mkdir -p "$FOLDER"
variants=$(cat variants)
[ "$variants" != broken ] || { echo "blur.cpp:1: error: no such type"; exit 1; }
printf '#!/bin/sh\\nVARIANTS="%s" exec "%s" "$@"\\n' "$variants" "$PIXBENCH_SCRIPTED_WORKER" \\
  >"$FOLDER/pixbench-worker-x"
chmod +x "$FOLDER/pixbench-worker-x"
env >"$FOLDER/environment"
"""
# Building pixbench takes minutes, so these stand in for scripts/setup and for CMake.
SETUP = """#!/bin/sh -e
cd "$(dirname "$0")/.."
mkdir -p .venv/bin
cp cmake/stand-in .venv/bin/cmake
"""
CMAKE = """#!/bin/sh -e
echo "cmake $1" >&2
[ "$1" != --install ] || { mkdir -p "$4/bin"; ln -sf "$PIXBENCH" "$4/bin/pixbench"; }
"""


class ProjectTest(unittest.TestCase):
    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory(" with spaces")))
        self.forge = self.enterContext(Forge())
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder),
            "FOLDER": "build",
            "GIT_CONFIG_NOSYSTEM": "1",
            "PIXBENCH": os.environ["PIXBENCH"],
            "PIXBENCH_SCRIPTED_WORKER": os.environ["PIXBENCH_SCRIPTED_WORKER"],
            "PIXBENCH_SIMULATED_CLOCK": "1",
        }
        self.work = self.folder / "work"
        self.remote = self.folder / "remote.git"
        self.checkout = self.folder / "the checkout"
        (self.folder / ".gitconfig").write_text("[user]\nname = test\nemail = test@invalid\n")
        self.git("init", "--bare", "-b", "main", self.remote, at=self.folder)
        self.git("init", "-b", "main", self.work, at=self.folder)
        (self.work / "build.sh").write_text(BUILD)
        self.first = self.commit("a=1 b=1")

    def git(self, *arguments, at=None):
        done = subprocess.run(
            ["git", *arguments], cwd=at or self.work, env=self.environment, capture_output=True
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout.decode().strip()

    def commit(self, variants, message="Change"):
        # A line apart for each variant lets git merge changes to different ones.
        (self.work / "variants").write_text("\n\n\n".join(variants.split()))
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "-m", message)
        return self.push()

    def push(self):
        commit = self.git("rev-parse", "HEAD")
        branch = self.git("branch", "--show-current")
        self.git("push", "--force", self.remote, f"HEAD:refs/heads/{branch or 'trial'}")
        return commit

    def branch(self, variants, message="Change", name="topic"):
        self.git("switch", "-c", name)
        return self.commit(variants, message)

    def advance_main(self, variants):
        self.git("switch", "main")
        return self.commit(variants)

    def trial_merge(self, tip):
        self.git("switch", "--detach", "main")
        self.git("merge", "--no-ff", "-m", "Merge", tip)
        return self.push()

    def check_out(self, commit):
        """Makes a clone of depth 1 with no branch, as both services do."""
        shutil.rmtree(self.checkout, ignore_errors=True)
        self.git("init", self.checkout)
        self.git("remote", "add", "origin", self.remote.as_uri(), at=self.checkout)
        self.git("fetch", "--depth=1", "origin", commit, at=self.checkout)
        self.git("checkout", "--detach", commit, at=self.checkout)

    def copy_pixbench(self):
        """Returns a copy of the real scripts, in which installing builds nothing."""
        copy = self.folder / "pixbench source"
        shutil.copytree(ROOT / "scripts/ci", copy / "scripts/ci")
        for name in ("store-branch", "packages.txt", "requirements.txt"):
            shutil.copy(ROOT / "scripts" / name, copy / "scripts")
        files = {"scripts/setup": SETUP, "cmake/stand-in": CMAKE, "CMakeLists.txt": ""}
        for name in ("datasets", "harness", "python", "reference", "reports", "suites"):
            files[f"{name}/source.cpp"] = ""
        for name, text in files.items():
            (copy / name).parent.mkdir(exist_ok=True)
            (copy / name).write_text(text)
            (copy / name).chmod(0o755)
        return copy

    def assert_status(self, job, status):
        self.assertEqual(job.status, status, job.log)

    def assert_gate(self, base, **verdicts):
        gate = json.loads((self.results / "gate.json").read_text())
        found = {each["variant"].split("/")[-1]: each["verdict"] for each in gate["verdicts"]}
        self.assertEqual(found, verdicts)
        self.assertIn(base, json.dumps(gate["base"]))

    def only_comment(self):
        self.assertEqual([each["pull"] for each in self.forge.comments], [7])
        return self.forge.comments[0]["body"]

    def stored_gates(self):
        names = self.git("ls-tree", "-r", "--name-only", "pixbench-store", at=self.remote).split()
        return [self.git("show", f"pixbench-store:{name}", at=self.remote) for name in names]
