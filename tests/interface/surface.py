"""Fails when a part of the released interface, which stable.txt lists, is gone or has changed.

With --record, it adds all of today's interface to that file. Do that at a release.

Usage: surface.py DRIVER WORKER [--record]
"""

import collections
import json
import pathlib
import re
import subprocess
import sys

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RECORD = HERE / "stable.txt"


def output_of(*command):
    return subprocess.check_output(command, text=True, cwd=ROOT)


def text_of(*patterns):
    return "\n".join(path.read_text() for each in patterns for path in sorted(ROOT.glob(each)))


def headers():
    paths = sorted([*ROOT.glob("harness/api/pixbench/*.h"), *ROOT.glob("suites/*.h")])
    flags = ["--output-format=json", "--language-force=C++", "--kinds-C++=+p", "--sort=no"]
    tags = output_of("ctags-universal", *flags, "--fields=+Sa", *paths)
    places = collections.Counter()
    for tag in map(json.loads, tags.splitlines()):
        scope = tag.get("scope", "")
        hidden = "detail" in scope or "__anon" in scope + tag["name"]
        if hidden or tag["kind"] == "namespace" or tag.get("access") == "private":
            continue
        line = f"header {pathlib.Path(tag['path']).name} {scope}::{tag['name']}"
        line += tag.get("signature", "") + " " + tag.get("typeref", "").removeprefix("typename:")
        # Users initialise structs by position and by designators, so their order counts.
        if tag["kind"] in ("member", "enumerator"):
            places[scope] += 1
            line += f" #{places[scope]}"
        yield line.strip()


def cmake():
    source = text_of("CMakeLists.txt", "cmake/*.cmake", "harness/CMakeLists.txt")
    for name, body in re.findall(
        r"^function\((pixbench_\w+)(.*?)^endfunction", text_of("cmake/Pixbench*"), re.M | re.S
    ):
        yield f"cmake {name}"
        for call in re.findall(r"cmake_parse_arguments\(PARSE_ARGV \d arg([^)]*)\)", body):
            yield from (f"cmake {name} {word}" for word in re.findall(r"[A-Z_]+", call))
    for name in re.findall(r"^ *pixbench_(?:public|registering)_library\((\w+)\s", source, re.M):
        if name not in ("mpi", "opencl"):  # Their headers are not installed.
            yield f"cmake pixbench::{name}"
    for name in re.findall(r"^(?:option|set)\((PIXBENCH_\w+) ", source, re.M):
        yield f"cmake {name}"


def flags(driver, worker):
    commands = re.findall(r"^  ([a-z]+(?: [a-z]+)?)  ", output_of(driver, "--help"), re.M)
    helps = {command: output_of(driver, *command.split(), "--help") for command in commands}
    helps["worker"] = output_of(worker, "--help")
    for command, text in helps.items():
        for flag in re.findall(r"^ {2,10}(?:-h, *)?(--[a-z-]+)", text, re.M):
            yield f"flag {command} {flag}"


def exit_statuses():
    for name, value in re.findall(r"int (\w+) = (\d+)", text_of("harness/base/exit_status.h")):
        yield f"exit {value} {name}"


def protocol():
    source = text_of("harness/protocol/messages.cpp", "harness/base/json.h")
    for fields in re.findall(r"^PIXBENCH_JSON_STRUCT\(([^)]*)\)", source, re.M):
        struct, *names = re.findall(r"\w+", fields)
        # On the wire, all requests are one kind of object.
        struct = re.sub(r"\w+Request$", "Request", struct)
        yield from (f"protocol {struct}.{name}" for name in names)
    model = text_of(*(f"harness/model/{name}.h" for name in ("build", "machine", "measurement")))
    for struct, body in re.findall(r"^void visit_\w+\(Is<(\w+)>(.*?)^}", model, re.M | re.S):
        struct = "Reply" if struct == "Measurement" else struct
        yield from (f"protocol {struct}.{name}" for name in re.findall(r'\(\s*\{"(\w+)"', body))
    source += text_of("harness/cases/*.h", "harness/model/execution.h", "harness/base/outcome.h")
    source += text_of("harness/worker/session.cpp", "harness/protocol/messages.h")
    for kind, names in re.findall(r"(\w+_names|abilities)(?: = )?\{([^}]*)\}", source):
        yield from (f"protocol {kind} {name}" for name in re.findall(r'"(\w+)"', names))
    yield from (f"protocol op {name}" for name in re.findall(r' op = "(\w+)"', source))


def schema_fields(place, node):
    if isinstance(node, dict):
        for name, child in node.items():
            if name == "properties":
                yield from (f"{place}.{field}" for field in child)
            if name == "enum":
                yield from (f"{place} = {value}" for value in child)
            structural = name in ("properties", "items", "definitions", "additionalProperties")
            yield from schema_fields(place if structural else f"{place}.{name}", child)


def files():
    for path in ROOT.glob("reports/*.schema.json"):
        yield from schema_fields(f"file {path.name.split('.')[0]}", json.loads(path.read_text()))


def main(driver, worker, *options):
    now = {*headers(), *cmake(), *flags(driver, worker), *exit_statuses(), *protocol(), *files()}
    recorded = set(RECORD.read_text().splitlines())
    if options == ("--record",):
        RECORD.write_text("".join(line + "\n" for line in sorted(now | recorded)))
    for line in sorted(recorded - now):
        print(f"gone or changed, which breaks users: {line}")
    return 1 if recorded - now else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
