"""Prints the value of PIXBENCH_PARTS that a run needs, together with what is already built.

Usage: needed_parts.py CMAKE_CACHE [ARGUMENTS OF pixbench run]

It leaves all complaints about the arguments to the driver. In doubt it asks for more, not less.
"""

import collections
import fnmatch
import pathlib
import re
import sys

ROOT = pathlib.Path(__file__).resolve().parents[1]
SWITCHES = {"--builtin", "--resume", "--help", "-h", "--version"}
# The part that each backend needs. The others are always built.
BACKENDS = {
    "cub": "cuda",
    "cuda": "cuda",
    "halide_cuda": "cuda",
    "npp": "cuda",
    "halide_opencl": "opencl",
    "opencl": "opencl",
    "mpi": "mpi",
    "halide": None,
    "highway": None,
    "ipp": None,
    "opencv": None,
    "reference": None,
    "vips": None,
}
PARTS_FOR_FLAGS = {
    "device": {"cuda", "opencl"},
    "dump-source": {"opencl"},
    "launcher": {"mpi"},
    "ranks": {"mpi"},
}

Flags = dict[str, list[str]]


def normalised(name: str) -> str:
    return name.lower().replace("-", "_")


def read_config(path: str) -> Flags:
    """Returns the flags that a config file gives to `run`."""
    import tomllib  # It needs Python 3.11, which a run without a config file does not.

    content = pathlib.Path(path).read_bytes()
    is_wide = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    table = tomllib.loads(content.decode("utf-16" if is_wide else "utf-8-sig"))
    flags = {}
    for key, value in (table | table.get("run", {})).items():
        name = "filter" if key == "filters" else key.replace("_", "-")
        flags[name] = [str(each) for each in (value if isinstance(value, list) else [value])]
    return flags


def read_flags(arguments: list[str]) -> Flags:
    """Returns each flag's values by its name without dashes. The filters are under `filter`."""
    flags: Flags = collections.defaultdict(list)
    words = iter(arguments)
    for word in words:
        if word == "--":
            flags["filter"].extend(words)
        elif word in SWITCHES:
            flags[word.lstrip("-")].append("true")
        elif word.startswith("--"):
            name, equals, value = word[2:].partition("=")
            flags[name].append(value if equals else next(words, ""))
        else:
            flags["filter"].append(word)
    for path in flags.get("config", []):
        try:
            flags = read_config(path) | flags
        except (OSError, ValueError, TypeError):
            continue
    return {name: values for name, values in flags.items() if values}


def algorithms_matching(pattern: str, algorithms: set[str]) -> set[str]:
    """A star also matches a slash, so only the text before the first wildcard rules any out."""
    head = pattern.partition("/")[0]
    literal = re.split(r"[*?\[\\]", head)[0]
    return {
        name
        for name in algorithms
        if name == head or (literal != head and name.startswith(literal))
    }


def optional_parts_matching(pattern: str, algorithms: set[str]) -> set[str]:
    """A filter for whole algorithms asks for none. Any other asks for all that it can match."""
    head, _, rest = pattern.partition("/")
    if not rest.strip("*/") and ("*" not in head or fnmatch.filter(algorithms, head)):
        return set()
    backends = fnmatch.filter(BACKENDS, rest.partition("/")[0])
    if not backends and "*" in pattern:
        backends = list(BACKENDS)
    parts = {part for name in backends if (part := BACKENDS[name])}
    return parts | {"baselines" for name in backends if name.startswith("halide")}


def has_nvidia_gpu() -> bool:
    # The second file is how WSL shows a GPU.
    return any(pathlib.Path(path).exists() for path in ("/dev/nvidiactl", "/dev/dxg"))


def needed_parts(flags: Flags, algorithms: set[str], has_gpu: bool) -> set[str]:
    workers = [pathlib.Path(path).resolve() for path in flags.get("worker", [])]
    own_workers = [path for path in workers if path.is_relative_to(ROOT / "build/release")]
    only_others = workers and not own_workers and "builtin" not in flags
    if flags.keys() & {"help", "h", "version"} or only_others:
        return set()
    filters = [normalised(each) for each in flags.get("filter", [])]
    required = [normalised(each) for each in flags.get("require", [])]
    parts = set() if filters else set(algorithms)
    parts |= {part for path in own_workers if (part := BACKENDS.get(path.name.split("-")[-1]))}
    for pattern in filters:
        parts |= algorithms_matching(pattern, algorithms)
    for pattern in filters + required:
        parts |= optional_parts_matching(pattern, algorithms)
    if set(map(normalised, flags.get("preset", []))) & {"standard", "full"}:
        parts |= {"baselines", "opencl", "mpi"}
    if "gpu" in map(normalised, flags.get("preset", [])):
        parts |= {"baselines", "cuda", "opencl"}
    for name in flags.keys() & PARTS_FOR_FLAGS.keys():
        parts |= PARTS_FOR_FLAGS[name]
    parts |= {name for name in map(normalised, flags.get("isa", [])) if name.isalnum()}
    return parts | ({"cuda"} if has_gpu else set())


def built_parts(cache: pathlib.Path) -> set[str]:
    """A build keeps what it has, so that runs of different kinds do not undo each other's work."""
    if not cache.exists():
        return set()
    setting = re.search(r"^PIXBENCH_PARTS:\w+=(.*)$", cache.read_text(errors="replace"), re.M)
    return set(setting[1].split(";")) - {"none"} if setting else {"all"}


def main(cache: str, *arguments: str) -> None:
    algorithms = {path.stem for path in ROOT.glob("suites/*.cpp")}
    parts = built_parts(pathlib.Path(cache))
    parts |= needed_parts(read_flags(list(arguments)), algorithms, has_nvidia_gpu())
    print("all" if "all" in parts else ";".join(sorted(parts)) or "none")


if __name__ == "__main__":
    main(*sys.argv[1:])
