"""Imports the user's file, and serves it from this process or from copies of it."""

import ctypes
import gc
import importlib.util
import io
import os
import socket
import sys
import types
from pathlib import Path

from pixbench._worker.fork_server import PROTOCOL_SOCKET, ForkServer, send
from pixbench._worker.outcomes import failure_of


def import_file(path: Path) -> None:
    """Runs the file as a module, with its folder on the path, as a script has."""
    name = path.stem
    if name in sys.modules or "." in name or importlib.util.find_spec(name) is not None:
        name = "pixbench_worker"
    sys.path.insert(0, str(path.resolve().parent))
    sys.argv[:] = [str(path)]
    module = sys.modules[name] = types.ModuleType(name)
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)


def serve_file(file: str, library: str, forks: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    os.set_inheritable(PROTOCOL_SOCKET, False)
    try:
        if importlib.util.find_spec("numpy") is None:
            sys.exit(f"a Python worker needs NumPy, which {sys.executable} does not have")
        from pixbench._worker.description import require_sound_declarations
        from pixbench._worker.harness import Harness

        import_file(Path(file))
        require_sound_declarations()
        # This comes last, so that the environment's libraries choose the C++ runtime.
        harness = Harness(ctypes.CDLL(library), Path(file))
    except BaseException as error:
        driver = socket.socket(fileno=PROTOCOL_SOCKET)
        driver.recv(1 << 16)
        send(driver, {"outcome": {"status": "crashed", "reason": failure_of(error)}})
        driver.recv(1)
        os._exit(1)

    report_imports = ForkServer().run() if forks else lambda: None
    # A collection during a timed call then passes over the objects of the libraries.
    gc.freeze()
    os._exit(harness.serve(report_imports))
