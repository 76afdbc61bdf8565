"""The libraries whose GPU arrays a variant can ask for."""

import importlib
from typing import Any, Protocol

import numpy as np

from pixbench._worker.arrays import Array, Json


class GpuLibrary(Protocol):
    def find(self) -> list[Json]:
        """Returns each GPU's name and memory."""

    def select(self, index: int) -> None: ...

    def from_dlpack(self, array: Any) -> Any:
        """Takes any library's array. It copies only one that is not in C order."""

    def upload(self, array: Array) -> Any: ...

    def overwrite(self, target: Any, array: Array) -> None: ...

    def download(self, array: Any) -> Array: ...

    def synchronize(self) -> None:
        """Waits for every stream of the GPU."""


class CuPy:
    def __init__(self) -> None:
        self.cupy = importlib.import_module("cupy")

    def find(self) -> list[Json]:
        runtime = self.cupy.cuda.runtime
        count = runtime.getDeviceCount() if self.cupy.cuda.is_available() else 0
        return [
            {"name": each["name"].decode(), "memory_bytes": each["totalGlobalMem"]}
            for each in map(runtime.getDeviceProperties, range(count))
        ]

    def select(self, index: int) -> None:
        self.cupy.cuda.Device(index).use()

    def from_dlpack(self, array: Any) -> Any:
        own = array if isinstance(array, self.cupy.ndarray) else self.cupy.from_dlpack(array)
        return self.cupy.ascontiguousarray(own)

    def upload(self, array: Array) -> Any:
        return self.cupy.asarray(np.ascontiguousarray(array))

    def overwrite(self, target: Any, array: Array) -> None:
        target[...] = self.upload(array)

    def download(self, array: Any) -> Array:
        return np.asarray(self.cupy.asnumpy(array))

    def synchronize(self) -> None:
        self.cupy.cuda.runtime.deviceSynchronize()


class Torch:
    def __init__(self) -> None:
        self.torch = importlib.import_module("torch")

    def find(self) -> list[Json]:
        cuda = self.torch.cuda
        return [
            {"name": each.name, "memory_bytes": each.total_memory}
            for each in map(cuda.get_device_properties, range(cuda.device_count()))
        ]

    def select(self, index: int) -> None:
        self.torch.cuda.set_device(index)

    def from_dlpack(self, array: Any) -> Any:
        is_own = isinstance(array, self.torch.Tensor)
        return (array.detach() if is_own else self.torch.from_dlpack(array)).contiguous()

    def upload(self, array: Array) -> Any:
        # DLPack before version 1 cannot pass an array that is read-only.
        return self.torch.from_dlpack(array.copy()).cuda()

    def overwrite(self, target: Any, array: Array) -> None:
        # A tensor that was made in this mode can be changed only in it.
        with self.torch.inference_mode():
            target[...] = self.upload(array)

    def download(self, array: Any) -> Array:
        return np.from_dlpack(array.cpu())

    def synchronize(self) -> None:
        self.torch.cuda.synchronize()


def open_library(name: str) -> GpuLibrary:
    return CuPy() if name == "cupy" else Torch()
