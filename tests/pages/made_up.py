"""Made-up runs and gates, for the tests of the pages and for timing a large store.

Usage: made_up.py FOLDER RUNS RESULTS
"""

import datetime
import hashlib
import json
import pathlib
import random
import sys

HOSTILE = "</script><img src=x onerror=alert(1)>\"'|"


def commit_of(number):
    return hashlib.sha1(str(number).encode()).hexdigest()


def source(number):
    time = datetime.datetime(2027, 1, 1) + datetime.timedelta(hours=9 * number)
    return {
        "commit": commit_of(number),
        "commit_time": f"{time.isoformat()}Z",
        "branch": "main",
        "dirty": False,
        "url": "https://example.org/pixbench",
    }


def heading(number, runs):
    compiler = "GNU 12.2.0" if number < runs // 4 else "GNU 13.1.0"
    return {
        "format": 1,
        "complete": True,
        "started": source(number)["commit_time"],
        "command": ["pixbench", "run"],
        "seed": 1,
        "machine": {"id": "0" * 16, "cpu": "Made-up CPU", "cores": 4, "gpus": []},
        "source": source(number),
        "workers": {"cpu": {"compiler": compiler, "flags": "-O3", "libraries": {"halide": "21"}}},
    }


def subject(index):
    algorithm = ("blur", "sharpen", "warp")[index % 3]
    radius = index // 3 + 1
    return {
        "case": f"{algorithm}/u8/1920x1080/radius={radius}/scene/threads=all",
        "variant": f"{algorithm}/halide/{HOSTILE if index == 5 else 'tiles'}",
        "role": "tuned",
        "idea": "Tiles that fit the cache, with the rows that neighbours share computed once.",
        "worker": "cpu",
        "algorithm": algorithm,
        "revision": 1,
        "type": "u8",
        "width": 1920,
        "height": 1080,
        "planes": 1,
        "params": {"radius": radius},
        "changed_params": ["radius"],
        "dataset": "scene",
        "conversion": "",
        "input_hash": "0123456789abcdef",
        "threads": "all",
        "threads_used": 4,
        "isa_asked": None,
        "isa": "avx2",
        "device": None,
        "bytes": 4147200,
        "operations": 0,
        "clock": "wall",
        "cache": "warm",
    }


def run(number, runs, results):
    """Series 0 and 5 get 20% slower halfway, and series 1 gets 15% faster."""
    chance = random.Random(number)
    rows = []
    for index in range(results):
        step = {0: 1.2, 1: 0.85, 5: 1.2}.get(index, 1) if number >= runs // 2 else 1
        outlier = 1.5 if chance.random() < 0.03 and abs(number - runs // 2) > 2 else 1
        best = 1e-3 * (1 + index) * step * outlier * chance.gauss(1, 0.015)
        samples = [best] + [best * chance.uniform(1, 1.2) for _ in range(19)]
        figures = ("median_s", "spread", "megapixels_per_s", "gigabytes_per_s", "floor_share")
        measured = {"status": "ok", "max_error": 0, "samples_s": samples, "best_s": best}
        measured |= {"samples_asked": 20, "batch": 1, "floor_s": best / 3, "gigaflops": None}
        rows.append(subject(index) | measured | {name: chance.random() for name in figures})
    return heading(number, runs) | {"results": rows}


def gate(number, runs):
    """Series 2 gets 1% slower with each of the last ten commits."""
    ratio = (1.01 if number >= runs - 10 else 1) * random.Random(number).gauss(1, 0.002)
    verdict = {"verdict": "same", "ratio": ratio, "interval": [ratio - 0.006, ratio + 0.006]}
    base = {"source": source(number - 1), "workers": {}}
    return heading(number, runs) | {"base": base, "verdicts": [subject(2) | verdict | {"pairs": 9}]}


def write_files(folder, runs, results):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(runs):
        (folder / f"run-{number}.json").write_text(json.dumps(run(number, runs, results)))
        # One gate is missing, which leaves a gap.
        if max(0, runs - 30) < number != runs - 20:
            (folder / f"gate-{number}.json").write_text(json.dumps(gate(number, runs)))


if __name__ == "__main__":
    write_files(pathlib.Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
