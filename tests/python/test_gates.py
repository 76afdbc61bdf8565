"""Gates of two files, two environments and two revisions, and what `load` makes of results."""

import dataclasses
import json
import os
import pathlib
import sys

import pandas as pd
import pytest

import pixbench

KERNEL = """
    with open("imports.log", "a") as log:
        print(os.environ.get("SIDE"), file=log)

    @pixbench.variant("invert/mine/bits")
    def _(input):
        if os.environ.get("SIDE") == "{slow_side}":
            time.sleep(0.02)
        return {result}
"""


def kernel(slow_side="", result="~input"):
    return KERNEL.format(slow_side=slow_side, result=result)


def interpreter(user, side):
    path = user.write(f'SIDE={side} exec "{sys.executable}" "$@"\n', side, header="#!/bin/sh\n")
    path.chmod(0o755)
    return path


def test_two_environments_are_gated_and_import_less_often_than_they_start(user):
    user.write(kernel(slow_side="new") + "\n    while time.process_time() < 1: pass")
    sides = [f"--base-python={interpreter(user, 'old')}", f"--python={interpreter(user, 'new')}"]
    (verdict,) = user.gate("--candidate=kernels.py", "--no-explain", *sides, status=1)["verdicts"]
    assert verdict["verdict"] == "slower"
    imports = (user.folder / "imports.log").read_text().split()
    assert 0 < imports.count("old") < verdict["pairs"]

    (row,) = pd.DataFrame(pixbench.load("gate")).itertuples()
    assert (row.verdict, row.variant) == ("slower", "invert/mine/bits")
    assert row.ratio_low <= row.ratio == verdict["ratio"] <= row.ratio_high


@pytest.mark.parametrize("flags", [[], ["--strict"]])
def test_a_wrong_candidate_fails_and_a_right_one_passes(user, flags):
    user.write(kernel(), "base.py")
    for result, status in [("255 - input", 0), ("input", 1)]:
        user.write(kernel(result=result))
        gate = user.gate("--base=base.py", "--candidate=kernels.py", *flags, status=status)
        assert (gate["verdicts"][0]["verdict"] == "failed") == bool(status)


def test_base_python_needs_a_python_file(user):
    assert ".py file" in user.pixbench("gate", "--base-python=python3", status=2).stderr


def test_revisions_and_histories_know_the_commit(user):
    user.git("init", "--quiet")
    commits = []
    for result in ("~input", "255 - input"):
        user.write(kernel(result=result))
        user.git("add", "kernels.py")
        user.git("commit", "--quiet", "--message=Change the kernel")
        commits.append(user.git("rev-parse", "HEAD"))
        best_s = user.run("invert/mine", "--store=history")["bits"]["best_s"]
    points = pd.DataFrame(pixbench.load("history"))
    assert list(points.commit) == commits
    assert points.best_s.iloc[-1] == best_s

    user.gate("--base-rev=HEAD~", "--build=true", "--candidate=kernels.py")
    (verdict,) = pixbench.load("gate/gate.json")
    assert [verdict.base_commit, verdict.commit] == commits


def test_the_base_revision_imports_its_own_copy_of_the_library(user, monkeypatch):
    user.write(
        """
        import library
        pixbench.variant("invert/mine/bits")(library.invert)
    """,
        "bench/kernels.py",
    )
    user.write("def invert(input): return ~input", "source/library.py", header="")
    user.git("init", "--quiet")
    user.git("add", ".")
    user.git("commit", "--quiet", "--message=Start")
    slowed = "import time\ndef invert(input): return time.sleep(0.02) or ~input"
    library = user.write(slowed, "source/library.py", header="")
    flags = ["--base-rev=HEAD", "--build=true", "--candidate=bench/kernels.py", "--no-explain"]
    monkeypatch.setenv("PYTHONPATH", str(library.parent), prepend=os.pathsep)
    assert user.gate(*flags, status=1)["verdicts"][0]["verdict"] == "slower"

    user.write(
        f"""
        import sys
        sys.path.insert(0, {str(library.parent)!r})
        import library
    """,
        "bench/kernels.py",
    )
    user.git("commit", "--quiet", "--message=Name the folder", "bench")
    assert "from the working tree" in user.pixbench("gate", *flags, status=2).stderr


def test_results_are_rows_with_typed_columns(user):
    user.write(kernel(result="input"))
    stored = user.run(status=1)
    assert "numpy" in json.dumps(user.file["workers"])
    table = pd.DataFrame(pixbench.load(user.folder / "out")).set_index("variant")
    assert table.status.to_dict() == {"invert/reference/naive": "ok", "invert/mine/bits": "wrong"}
    assert table.best_s.dtype == float and table.best_s.max() == stored["naive"]["best_s"]
    assert table.time.dt.year.min() >= 2024


def test_the_fields_of_a_result_are_those_of_the_file():
    schema = (pathlib.Path(__file__).parents[2] / "reports/results.schema.json").read_text()
    names = {each.name for each in dataclasses.fields(pixbench.Result)} - {"time"}
    assert [name for name in names if f'"{name}"' not in schema] == []


def test_what_the_release_stored_loads():
    files = pathlib.Path(__file__).parents[1] / "released/files"
    stored = [*files.glob("*/results.json"), *files.glob("*/gate.json")]
    assert stored and all(pixbench.load(each) for each in stored)


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"format": 99}', '{"format": 1}'])
def test_another_file_is_refused_by_name(user, content):
    with pytest.raises(ValueError, match=r"other\.json"):
        pixbench.load(user.write(content, "other.json", header=""))
