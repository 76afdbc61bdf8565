"""A GPU whose queue runs only when it is waited for, and whose arrays NumPy cannot read."""

import os

import numpy as np

COUNT = int(os.environ.get("STAND_IN_GPUS", 1))
NAME = "Stand-in"
BYTES = 1 << 34
queue = []
enqueue = queue.append


def synchronize():
    while queue:
        queue.pop(0)()


class Array:
    def __init__(self, memory):
        self.memory, self.dtype, self.shape = memory, memory.dtype, memory.shape

    def __setitem__(self, key, other):
        enqueue(lambda: self.memory.__setitem__(key, other.memory))

    def __dlpack__(self, **options):
        return self.memory.__dlpack__(**options)

    def sum(self):
        return 0

    def cpu(self):
        return self.memory.copy()

    def _itself(self):
        return self

    cuda = detach = contiguous = _itself


class Foreign:
    """Another library's array, which can be taken only by DLPack."""

    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__


def from_dlpack(array):
    class Exporter:
        __dlpack__ = staticmethod(array.__dlpack__)

    return Array(np.from_dlpack(Exporter()))
