"""Says what the file declared, and what it runs on, in the protocol's terms."""

import ast
import collections
import importlib.util
import platform
import sys
from pathlib import Path
from typing import Any

from pixbench._declarations import Algorithm, ParamValue, Variant, algorithms, variants
from pixbench._worker.outcomes import missing

Json = dict[str, Any]
WIDEST_RANGE = (-(2**31), 2**31 - 1)


def require_sound_declarations() -> None:
    if not variants:
        sys.exit("it declares nothing with @pixbench.variant or @pixbench.algorithm")
    for name, count in collections.Counter(each.name for each in variants).items():
        if count > 1:
            sys.exit(f"two functions are declared as {name}")


def is_installed(module: str) -> bool:
    package = module.partition(".")[0]
    return sys.modules.get(package) is not None or importlib.util.find_spec(package) is not None


def as_default(value: ParamValue, default: ParamValue) -> ParamValue:
    """The protocol tells 2 from 2.0, and has no booleans."""
    if isinstance(default, float):
        return float(value)  # type: ignore[arg-type]
    return int(value) if isinstance(value, bool) else value


def describe_parameter(algorithm: Algorithm, name: str) -> Json:
    default = algorithm.defaults[name]
    limits = algorithm.ranges.get(name)
    described = {
        "name": name,
        "defaults": [[each, as_default(default, default)] for each in algorithm.types],
    }
    if isinstance(default, str):
        named = [default, *(each[name] for each in algorithm.params if name in each)]
        return described | {"kind": "choice", "choices": list(limits or dict.fromkeys(named))}
    least, greatest = limits or ((0, 1) if isinstance(default, bool) else WIDEST_RANGE)
    kind = (
        "integer" if isinstance(default, int) else "real" if isinstance(default, float) else "list"
    )
    return described | {"kind": kind, "min": least, "max": greatest}


def describe_algorithm(algorithm: Algorithm) -> Json:
    params = [
        {name: as_default(value, algorithm.defaults[name]) for name, value in each.items()}
        for each in algorithm.params
    ]
    return {
        "name": algorithm.name,
        "summary": algorithm.summary,
        "revision": algorithm.revision,
        "types": algorithm.types,
        "planes": algorithm.planes,
        "parameters": [describe_parameter(algorithm, name) for name in algorithm.defaults],
        "checks": {"params": params or [{}]},
    }


def describe_variant(variant: Variant) -> Json:
    return {
        "name": variant.name,
        "idea": variant.idea,
        "role": variant.role,
        "types": variant.types,
        "parallel": variant.parallel,
        "interleaved": variant.interleaved,
        "device": variant.gpu or "",
        "knobs": [
            {"name": name, "values": list(map(str, values))}
            for name, values in variant.knobs.items()
        ],
        "unavailable": next(
            (missing(each) for each in variant.requires if not is_installed(each)), ""
        ),
    }


def catalog() -> Json:
    return {
        "algorithms": list(map(describe_algorithm, algorithms)),
        "variants": list(map(describe_variant, variants)),
    }


def packages_used(file: Path) -> set[str]:
    """Returns those that are loaded, and those that the file's functions will import."""
    names = {*sys.modules, *(module for each in variants for module in each.requires)}
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names.update(each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
    packages = {name.partition(".")[0] for name in names}
    return {name for name in packages if not name.startswith("_")} - {"pixbench"}


def build(file: Path) -> Json:
    # Only a description needs this module, and it is slow to import.
    from importlib import metadata

    owners = metadata.packages_distributions()
    used = {owner for package in packages_used(file) for owner in owners.get(package, []) if owner}
    # Before Python 3.11, the owner of a package is known only if setuptools built it.
    used.update(
        package
        for package in packages_used(file) - sys.stdlib_module_names - owners.keys()
        if any(metadata.distributions(name=package))
    )
    return {
        "compiler": f"{platform.python_implementation()} {platform.python_version()}",
        "libraries": {name: metadata.version(name) for name in used},
    }
