"""The script that the driver runs: start.py fork|serve LIBRARY FILE THREADS

It takes the package that it belongs to, and nothing else of that environment. The interpreter thus
needs no pixbench of its own, and keeps its own NumPy.
"""

import importlib.util
import os
import sys

# Libraries read these once, when they are imported.
THREAD_VARIABLES = (
    "BLIS_NUM_THREADS",
    "HL_NUM_THREADS",
    "ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "NUMEXPR_NUM_THREADS",
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
    "RAYON_NUM_THREADS",
    "TF_NUM_INTRAOP_THREADS",
    "VIPS_CONCURRENCY",
)


def start(mode: str, library: str, file: str, threads: str) -> None:
    if sys.version_info < (3, 10):  # noqa: UP036
        sys.exit("pixbench needs Python 3.10 or later, and this is " + sys.version.split()[0])
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, threads))
    # The driver would wake to read what a kernel prints, in the middle of a sample.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    here = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [each for each in sys.path if each != os.path.realpath(here)]
    spec = importlib.util.spec_from_file_location(
        "pixbench", os.path.join(os.path.dirname(here), "__init__.py")
    )
    assert spec is not None and spec.loader is not None
    sys.modules["pixbench"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["pixbench"])

    from pixbench._worker.serving import serve_file

    serve_file(file, library, forks=mode == "fork")


if __name__ == "__main__":
    start(*sys.argv[1:])
