"""Today's tune must take the released schedule, and go on with the released search."""

import json
import unittest

from support import FILES, ReleasedTest, load


def directives(source):
    """Leaves out the stages' numbers, which depend on today's generator."""
    return [line.strip() for line in source.splitlines() if line.lstrip().startswith(".")]


class Search(ReleasedTest):
    def test_the_schedule_gives_the_same_halide(self):
        printed = self.pixbench("tune", "sobel/halide", "--print", "search/schedule.json")
        released = (FILES / "printed/schedule.txt").read_text()
        self.assertEqual(directives(printed), directives(released))

    def test_the_search_resumes_with_all_its_candidates(self):
        file = self.folder / "search/tune.json"
        old = load(file)
        # A search resumes only on its own CPU.
        self.pixbench(
            "run", "transpose/reference", "--type", "u8", "--size", "8x8", "--samples", "1"
        )
        old["cpu"] = load(self.folder / "pixbench-results/results.json")["machine"]["cpu"]
        file.write_text(text := json.dumps(old))

        # The file is written again before the winner is confirmed, which takes long.
        self.interrupt_when(lambda: file.read_text() != text, *old["command"][1:], "--resume")
        new = load(file)
        self.assertIn("--resume", new["command"])
        self.assertLessEqual(old.keys(), new.keys())
        confirmed = {"complete", "winner", "best_s", "start_s", "speedup", "speedup_interval"}
        anew = confirmed | {"variants", "command"}
        self.assert_whole({key: old[key] for key in old.keys() - anew}, new)


if __name__ == "__main__":
    unittest.main()
