"""A noisy neighbour: bursts of arithmetic or of memory traffic, with rests between."""

import contextlib
import multiprocessing
import multiprocessing.synchronize
import os
import random
import signal
import time
from collections.abc import Iterator

SHORTEST_S = 0.02
LONGEST_S = 0.3
START_TIMEOUT_S = 60


def make_noise(seed: int, parent: int, ready: multiprocessing.synchronize.Semaphore) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    chance = random.Random(seed)
    source = bytearray(b"x" * (64 << 20))
    target = bytearray(len(source))
    ready.release()
    while os.getppid() == parent:
        copies = chance.random() < 0.5
        end = time.monotonic() + chance.uniform(SHORTEST_S, LONGEST_S)
        while time.monotonic() < end:
            if copies:
                target[:] = source
        time.sleep(chance.uniform(SHORTEST_S, LONGEST_S))


@contextlib.contextmanager
def neighbour(seed: int) -> Iterator[None]:
    """One noisy process for every two CPUs, so that a large machine notices it too."""
    count = max(1, len(os.sched_getaffinity(0)) // 2)
    # A noisy process stops when its parent changes, so it must be a direct child. Under the start
    # method "forkserver", which is the default from Python 3.14, it would not be.
    context = multiprocessing.get_context("fork")
    ready = context.Semaphore(0)
    processes = [
        context.Process(target=make_noise, args=(seed * count + index, os.getpid(), ready))
        for index in range(min(count, 16))
    ]
    try:
        for process in processes:
            process.start()
        # A short gate could otherwise be over before the noise begins.
        if not all(ready.acquire(timeout=START_TIMEOUT_S) for _ in processes):
            raise ChildProcessError("the noisy neighbour did not start")
        yield
        if not all(process.is_alive() for process in processes):
            raise ChildProcessError(
                "the noisy neighbour stopped early, so this gate ran without it"
            )
    finally:
        for process in processes:
            if process.is_alive():
                process.kill()
                process.join()
