"""Where the parts that are not Python lie."""

from pathlib import Path


def prefix() -> Path:
    """A wheel has them inside this package. CMake puts the package in lib/pixbench/python."""
    package = Path(__file__).absolute().parent
    return package if (package / "bin").is_dir() else package.parents[3]


def driver() -> Path:
    return prefix() / "bin" / "pixbench"


def cmake_dir() -> Path:
    """Returns the value of `pixbench_DIR` with which `find_package` finds this installation."""
    return prefix() / "lib" / "cmake" / "pixbench"
