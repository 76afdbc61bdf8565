"""A worker that speaks the released protocol, and shares no code with pixbench.

Usage: python_worker.py SECONDS full|terse --serve

Every run reports SECONDS. A terse worker leaves out the fields that have their defaults.
"""

import json
import mmap
import os
import socket
import sys
import time

SECONDS = float(sys.argv[1])
TERSE = sys.argv[2] == "terse"
# A case of this width makes the file stalled and waits, so that a test can interrupt a run.
STALLING_WIDTH = 999

SHAPE = {"type": "u8", "width": 0, "height": 0, "planes": 1}
PLACEMENT = {"shape": SHAPE, "row_stride": 0, "plane_stride": 0, "first_byte": 0, "file_bytes": 0}
REQUEST = {
    "op": "",
    "algorithm": "",
    "shape": SHAPE,
    "params": {},
    "subject": "",
    "variant": "",
    "threads": 1,
    "isa": "",
    "device": "",
    "device_index": 0,
    "launcher": [],
    "inputs": [],
    "outputs": [],
    "shared_files": [],
    "dataset": "",
    "seed": 1,
    "layout": {"pad": 0, "offset": 0},
    "check": False,
    "count": 1,
    "warm_up": True,
    "cache": "warm",
}


def read(given, defaults):
    """Ignores unknown fields, and refuses a known one of another type, as released workers do."""
    fields = {}
    for name, default in defaults.items():
        value = given.get(name, default)
        assert type(value) is type(default), f"the field {name} is {value!r}"
        fields[name] = read(value, default) if default and type(default) is dict else value
    return fields


def message(**defaults):
    return lambda **given: given if TERSE else defaults | given


outcome = message(status="ok", reason="", declined=False)
reply = message(
    description=None,
    plan=None,
    samples_s=[],
    batch=1,
    device=None,
    roof=None,
    counters={},
    job=None,
)
sweep = message(
    types=[],
    params=[{}],
    datasets=["scene"],
    threads=[0],
    layouts=[{"pad": 0, "offset": 0}],
    ranks=[2],
)
variant = message(
    idea="",
    role="tuned",
    types=[],
    isas=[],
    parallel=True,
    device="",
    devices=[],
    timed=True,
    unavailable="",
    interleaved=False,
    distributed=False,
)
plan = message(reference_steps=0.0, reach=None, volume=False, largest_input=None)
tolerance = message(absolute=0.0, input_share=0.0, bitwise=False)


def ok(**fields):
    return reply(outcome=outcome(status="ok"), **fields)


def skipped(reason, **fields):
    return reply(outcome=outcome(status="skipped", reason=reason, **fields))


def describe():
    sweeps = [sweep(sizes=[{"width": 19, "height": 7, "planes": 2}])]
    mask = {"name": "mask", "help": "the bits to flip", "kind": "integer", "min": 1.0, "max": 255.0}
    suite = {
        "name": "flip",
        "summary": "Flips some bits of each pixel.",
        "revision": 3,
        "types": ["u8"],
        "planes": 0,
        "domain": "finite",
        "parameters": [mask | {"choices": [], "defaults": [["u8", 255]]}],
        "presets": {"quick": sweeps, "standard": sweeps, "full": sweeps},
        "checks": {"params": [{}], "extra": [], "huge": []},
        "counters": {"mask": "The mask that it was given."},
    }
    card = {"name": "Paper card", "gpu": True, "memory_bytes": 1024, "driver": "1.0"}
    variants = [
        variant(name="flip/reference/naive", role="reference", parallel=False),
        variant(name="flip/python/right", idea="A table."),
        variant(name="flip/python/wrong"),
        variant(name="flip/python/declines"),
        variant(name="flip/python/absent", device="none", unavailable="no such hardware"),
        variant(name="flip/python/on_device", device="paper", devices=[card]),
    ]
    return {
        "name": "python",
        "abilities": [
            "plan",
            "prepare",
            "bind",
            "run",
            "sample",
            "expected",
            "floor",
            "cold_cache",
            "devices",
            "heap_offset",
            "roof",
            "counters",
            "recipes",
            "ranks",
        ],
        "build": {
            "compiler": "Python",
            "flags": "-B",
            "build_type": "Release",
            "optimised": True,
            "libraries": {"mmap": "1"},
        },
        "source": {
            "commit": "c0ffee" * 6 + "c0de",
            "commit_time": "2026-01-02T03:04:05+00:00",
            "branch": "trunk",
            "dirty": False,
            "url": None,
        },
        "left_out": {"fortran": "it was not found"},
        "catalog": {"algorithms": [suite], "variants": variants},
        "recipes": {},
    }


def rows_of(place):
    shape = place["shape"]
    for plane in range(shape["planes"]):
        for y in range(shape["height"]):
            start = place["first_byte"] + plane * place["plane_stride"] + y * place["row_stride"]
            yield slice(start, start + shape["width"])


class Session:
    def compute(self):
        if self.prepared["subject"] == "floor":
            return
        if self.prepared["shape"]["width"] == STALLING_WIDTH:
            open("stalled", "w").close()
            time.sleep(600)
        (source, source_place), (target, target_place) = self.images
        table = bytes(value ^ self.mask for value in range(256))
        for origin, row in zip(rows_of(source_place), rows_of(target_place), strict=True):
            target[row] = source[origin].translate(table)
        if self.prepared["variant"] == "flip/python/wrong":
            target[target_place["first_byte"]] ^= 1

    def sample(self, count):
        self.compute()
        if self.prepared["subject"] == "floor":
            fields = {"samples_s": [SECONDS / 4] * count}
        else:
            fields = {"samples_s": [SECONDS] * count, "batch": 5, "counters": {"mask": self.mask}}
        if self.prepared["device"] or self.prepared["variant"] == "flip/python/on_device":
            fields["device"] = {
                "clock": "events",
                "upload_s": 0.25,
                "download_s": 0.5,
                "launch_gaps_hidden": True,
                "core_mhz": 1200,
                "memory_mhz": 800,
                "throttling": ["power"],
            }
        return ok(**fields)

    def answer(self, request, files):
        assert request["cache"] in ("warm", "cold")
        match request["op"]:
            case "describe":
                return ok(description=describe())
            case "plan":
                inputs, outputs = ([{"name": n, "shape": request["shape"]}] for n in ("in", "out"))
                fields = {"tolerance": tolerance(), "operations": 100.0}
                return ok(plan=plan(inputs=inputs, outputs=outputs, **fields))
            case "prepare":
                assert request["subject"] in ("variant", "expected", "floor")
                self.prepared, self.mask = request, request["params"].get("mask", 255)
                if request["variant"] == "flip/python/declines":
                    return skipped("not today", declined=True)
                return ok()
            case "bind":
                places = [read(each, PLACEMENT) for each in request["inputs"] + request["outputs"]]
                self.images = [
                    (mmap.mmap(file, place["file_bytes"]), place)
                    for file, place in zip(files, places, strict=True)
                ]
                return ok()
            case "run":
                self.compute()
                return ok(samples_s=[SECONDS])
            case "sample":
                return self.sample(request["count"])
            case "roof":
                limits = {"gigaflops": 12.5, "gigabytes_per_s": 2.5}
                name = "Paper card" if request["device"] else ""
                return ok(roof={"device_name": name, "threads": request["threads"]} | limits)
        return skipped("this worker does not know the request " + request["op"])


def serve():
    assert sys.argv[3:] == ["--serve"]
    channel, session = socket.socket(fileno=3), Session()
    while True:
        line, files = b"", []
        while not line.endswith(b"\n"):
            received, more_files, _, _ = socket.recv_fds(channel, 1 << 16, 64)
            if not received:
                return
            line, files = line + received, files + more_files
        answer = session.answer(read(json.loads(line), REQUEST), files)
        for file in files:
            os.close(file)
        channel.sendall(json.dumps(answer).encode() + b"\n")


if __name__ == "__main__":
    serve()
