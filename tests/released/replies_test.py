"""Today's driver must work with a worker that gives the released replies."""

import json
import unittest

from support import ReleasedTest, load

COMMIT = "c0ffee" * 6 + "c0de"


def by_schedule(entries, key="variant"):
    return {each[key].split("/")[-1]: each for each in entries}


class Replies(ReleasedTest):
    def test_list_shows_the_catalog(self):
        listed = json.loads(self.pixbench("list", "--json", "--worker", self.python_worker()))
        expected = {
            "naive": {"role": "reference"},
            "right": {"idea": "A table.", "role": "tuned", "worker": "python", "available": True},
            "absent": {"available": False, "reason": "no such hardware"},
            "on_device": {"available": True, "timed": True},
        }
        self.assert_whole(expected, by_schedule(listed["variants"], "name"))
        self.assert_whole({"fortran": "it was not found"}, listed["left_out"])

    def test_check_tells_right_from_wrong_and_skipped(self):
        flags = [
            "--worker",
            self.python_worker(),
            "--size",
            "19x7x2",
            "--pad",
            "3",
            "--offset",
            "1",
        ]
        for name, status in {"right": 0, "wrong": 1, "declines": 77, "absent": 77}.items():
            with self.subTest(name):
                self.pixbench("check", f"flip/python/{name}", *flags, status=status)

    def expect_run(self, worker):
        self.pixbench("run", "--worker", worker, "--set", "mask=15", "--samples", "3", status=1)
        run = load(self.folder / "pixbench-results/results.json")
        heading = {
            "complete": True,
            "source": {"commit": COMMIT, "branch": "trunk", "dirty": False},
            "workers": {"python": {"compiler": "Python", "libraries": {"mmap": "1"}}},
            "algorithms": {"flip": {"counters": {"mask": "The mask that it was given."}}},
        }
        self.assert_whole(heading, run)
        roof = {"device_name": "", "gigaflops": 12.5, "gigabytes_per_s": 2.5}
        self.assert_whole(roof, run["machine"]["roofs"][0])
        timed = {
            "status": "ok",
            "revision": 3,
            "width": 19,
            "height": 7,
            "planes": 2,
            "params": {"mask": 15},
            "changed_params": ["mask"],
            "operations": 100.0,
            "samples_s": [0.001] * 3,
            "batch": 5,
            "floor_s": 0.00025,
            "counters": {"mask": 15.0},
        }
        on_device = {
            "device_name": "Paper card",
            "clock": "events",
            "upload_s": 0.25,
            "download_s": 0.5,
            "launch_gaps_hidden": True,
            "core_mhz": 1200,
            "memory_mhz": 800,
            "throttling": ["power"],
        }
        expected = {
            "right": timed | {"clock": "wall"},
            "on_device": timed | on_device,
            "wrong": {"status": "wrong"},
            "declines": {"status": "skipped", "declined": True, "reason": "not today"},
            "absent": {"status": "skipped", "declined": False, "reason": "no such hardware"},
        }
        self.assert_whole(expected, by_schedule(run["results"]))

    def test_run_keeps_what_the_worker_says(self):
        self.expect_run(self.python_worker())

    def test_missing_fields_take_their_defaults(self):
        self.expect_run(self.python_worker(style="terse"))

    def test_gate_judges_the_reported_times(self):
        for seconds, verdict, status in ((0.001, "same", 0), (0.002, "slower", 1)):
            with self.subTest(verdict):
                sides = ["--base", self.python_worker(), "--candidate", self.python_worker(seconds)]
                self.pixbench("gate", "flip/python/right", *sides, status=status)
                expected = {
                    "base": {"source": {"commit": COMMIT}},
                    "verdicts": [{"verdict": verdict, "ratio": seconds / 0.001}],
                }
                self.assert_whole(expected, load(self.folder / "pixbench-gate/gate.json"))


if __name__ == "__main__":
    unittest.main()
