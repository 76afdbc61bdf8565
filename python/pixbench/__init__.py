"""Checks, times and gates image-processing kernels.

A file that uses `variant` or `algorithm` is a worker for the command `pixbench`, and `load` reads
what that command wrote. The manual's page is docs/python.md.
"""

from pixbench._declarations import Decline, Shape, Tolerance, algorithm, variant
from pixbench._installation import cmake_dir
from pixbench._loading import load
from pixbench._records import Point, Result, Verdict

__all__ = [
    "Decline",
    "Point",
    "Result",
    "Shape",
    "Tolerance",
    "Verdict",
    "algorithm",
    "cmake_dir",
    "load",
    "variant",
]
