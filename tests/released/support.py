"""What the tests of released files and messages share."""

import json
import math
import os
import pathlib
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest

HERE = pathlib.Path(__file__).resolve().parent
FILES = HERE / "files"
PATIENCE_S = 300


def load(path):
    return json.loads(pathlib.Path(path).read_text())


def is_number(value):
    return type(value) in (int, float)


def losses(old, new, reworded=(), place=""):
    """Yields each place where `new` lacks or changes something of `old`. New fields are allowed.

    Under a key in `reworded`, any text may stand for another.
    """
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key not in new:
                yield f"{place}/{key} is missing"
            elif key in reworded:
                yield from losses(wordless(value), wordless(new[key]), (), f"{place}/{key}")
            else:
                yield from losses(value, new[key], reworded, f"{place}/{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from losses(*pair, reworded, f"{place}/{index}")
    elif type(old) is float and is_number(new):
        # A figure that is computed may round otherwise with another compiler.
        if not math.isclose(old, new, rel_tol=1e-9):
            yield f"{place} was {old!r} and is {new!r}"
    elif type(old) is not type(new) or old != new:
        yield f"{place} was {old!r} and is {new!r}"


def wordless(value):
    if isinstance(value, list):
        return [wordless(each) for each in value]
    return "some text" if value and isinstance(value, str) else value


class ReleasedTest(unittest.TestCase):
    """Each test works in a copy of the released files."""

    maxDiff = None

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(FILES, self.folder, dirs_exist_ok=True)

    def assert_whole(self, old, new, reworded=()):
        self.assertEqual(list(losses(old, new, reworded)), [])

    def pixbench(self, *arguments, status=0):
        done = subprocess.run(
            [os.environ["PIXBENCH"], *arguments],
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stdout}{done.stderr}")
        return done.stdout

    def interrupt_when(self, is_time, *arguments):
        """Starts the driver, and sends it SIGTERM once `is_time()` holds."""
        with tempfile.TemporaryFile("w+") as log:
            command = [os.environ["PIXBENCH"], *arguments]
            with subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log) as driver:
                deadline = time.monotonic() + PATIENCE_S
                while driver.poll() is None and not is_time() and time.monotonic() < deadline:
                    time.sleep(0.01)
                driver.terminate()
            log.seek(0)
            self.assertIn(driver.returncode, (0, 128 + signal.SIGTERM), log.read())

    def python_worker(self, seconds=0.001, style="full"):
        words = [sys.executable, "-BS", str(HERE / "python_worker.py"), str(seconds), style]
        path = self.folder / f"pixbench-worker-{style}-{seconds}"
        path.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"\n')
        path.chmod(0o755)
        return str(path)
