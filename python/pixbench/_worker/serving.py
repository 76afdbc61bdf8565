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
from pixbench._worker.revisions import Revision


def import_file(path: Path) -> None:
    """Runs the file as a module. Its folder goes on the path, or else its outermost package's."""
    folder = path.resolve().parent
    packages: list[str] = []
    while (folder / "__init__.py").is_file() and folder.name.isidentifier():
        packages.insert(0, folder.name)
        folder = folder.parent
    name = ".".join([*packages, path.stem])
    if "." in path.stem or (
        not packages and (name in sys.modules or importlib.util.find_spec(name))
    ):
        name = ".".join([*packages, "pixbench_worker"])
    sys.path.insert(0, str(folder))
    sys.argv[:] = [str(path)]
    module = types.ModuleType(name)
    module.__file__ = str(path)
    module.__package__ = ".".join(packages)
    if packages:
        importlib.import_module(module.__package__)
    # The package may have imported the file already.
    if sys.modules.setdefault(name, module) is module:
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

        revision = Revision(Path(file))
        revision.redirect_imports()
        import_file(Path(file))
        revision.require_own_modules()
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

    def after_first_call() -> None:
        revision.require_own_modules()
        report_imports()

    # A collection during a timed call then passes over the objects of the libraries.
    gc.freeze()
    os._exit(harness.serve(after_first_call))
