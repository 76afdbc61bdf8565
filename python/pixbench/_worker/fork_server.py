"""Makes fresh workers by copying a process that has imported everything, and called no kernel."""

import contextlib
import ctypes
import importlib
import json
import os
import socket
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

PROTOCOL_SOCKET = 3


def send(driver: socket.socket, reply: dict[str, Any]) -> None:
    driver.sendall(json.dumps(reply).encode() + b"\n")


def can_be_copied() -> bool:
    """A copy has only one thread, and would wait for ever for the others of a pool.

    Some libraries, such as OpenBLAS, end their threads at a fork, so this makes one first.
    """

    def is_alone() -> bool:
        return len(os.listdir("/proc/self/task")) == 1

    if is_alone():
        return True
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if (child := os.fork()) == 0:
            os._exit(0)
    os.waitpid(child, 0)
    # A thread is still listed for a moment after it has been joined.
    end = time.monotonic() + 0.05
    while not is_alone() and time.monotonic() < end:
        time.sleep(0.001)
    return is_alone()


def fork_orphan() -> int:
    """Like `os.fork`, but the new process loses its parent, so that the driver can adopt it."""
    reading, writing = os.pipe()
    if (parent := os.fork()) == 0:
        if (orphan := os.fork()) != 0:
            os.write(writing, b"%d" % orphan)
            os._exit(0)
    else:
        os.waitpid(parent, 0)
        orphan = int(os.read(reading, 32))
    os.close(reading)
    os.close(writing)
    return orphan


class ForkServer:
    def __init__(self) -> None:
        # Copies list here what their first call imported, so that later ones start with it.
        # Some builds of Python, such as conda's, have no os.memfd_create.
        self._imports: int = ctypes.CDLL(None).memfd_create(b"imports", 0)
        self._imports_read = 0
        self._known: set[str] = set()

    def run(self) -> Callable[[], None]:
        """Returns only in a copy, with a function to call after the first call of a kernel."""
        driver = socket.socket(fileno=PROTOCOL_SOCKET)
        while True:
            request, files, _, _ = socket.recv_fds(driver, 64, 3)
            if not request:
                os._exit(0)
            self._import_as_copies_did()
            if not can_be_copied():
                send(driver, {"outcome": {"status": "skipped", "reason": "it has threads"}})
            elif process := fork_orphan():
                send(driver, {"outcome": {}, "process": process, "cpu_s": time.process_time()})
            else:
                break
            for file in files:
                os.close(file)

        # The third file stays open. When its other end closes, the system kills this process.
        own_socket, log, _ = files
        os.dup2(own_socket, driver.detach(), inheritable=False)
        os.dup2(log, 2)
        os.close(own_socket)
        os.close(log)
        self._known = set(sys.modules)
        return self._report_imports

    def _report_imports(self) -> None:
        names = [name for name in list(sys.modules) if name not in self._known]
        self._known.update(names)
        os.write(self._imports, "".join(f"{name}\n" for name in names).encode())

    def _import_as_copies_did(self) -> None:
        listed = os.pread(self._imports, 1 << 24, self._imports_read)
        self._imports_read += len(listed)
        # A module is listed when its import ends, so the one that a kernel asked for comes last.
        for name in reversed(listed.decode().split()):
            # The copy that needs such a module reports its failure.
            with contextlib.suppress(Exception, SystemExit):
                importlib.import_module(name)
