"""The table of scripts/calibrate, from gates whose verdicts are made up."""

import json
import pathlib
import tempfile
import unittest

from calibration import figures


def verdict(case, extra_percent, word, base_s, candidate_s):
    return {
        "case": case,
        "variant": f"{case}/test/plus_{extra_percent}",
        "verdict": word,
        "ratio": 1 + extra_percent / 100,
        "duration_s": 2,
        "pair_times": [{"base_s": base_s, "candidate_s": candidate_s}],
    }


GATES = {
    "identical-0000-quiet": [verdict("a", 0, "same", 1, 1), verdict("b", 0, "same", 1, 1)],
    "identical-0001-neighbour": [verdict("a", 0, "slower", 9, 9), verdict("b", 0, "same", 9, 9)],
    "identical-0002-quiet": [verdict("a", 0, "same", 2, 2), verdict("b", 0, "inconclusive", 1, 1)],
    "slowed-0000-quiet": [verdict("a", 3, "slower", 1, 1.03), verdict("b", 3, "same", 1, 1.03)],
}


class Table(unittest.TestCase):
    def test_counts_each_kind_of_error_for_the_gate_and_for_best_of_n(self):
        folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name, verdicts in GATES.items():
            (folder / name).mkdir()
            (folder / name / "gate.json").write_text(json.dumps({"verdicts": verdicts}))
        lines = figures.table([folder / name / "gate.json" for name in GATES]).splitlines()
        rows = [[cell.split("(")[0].strip() for cell in line.split("|")[2:-1]] for line in lines]
        self.assertEqual(rows[2], ["1 of 3", "0 of 2", "1 of 1", "1 of 1"])
        self.assertEqual(rows[3], ["1 of 6", "0 of 4", "1 of 2", "1 of 2"])
        self.assertEqual(rows[4], ["1 of 2", "1 of 2", "-", "1 of 2"])
        self.assertEqual(rows[7], ["1 of 6", "1 of 4", "0 of 2", ""])


if __name__ == "__main__":
    unittest.main()
