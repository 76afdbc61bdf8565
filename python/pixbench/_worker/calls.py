"""One function on one case's buffers, on the CPU or on a GPU."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from pixbench._declarations import Variant, parameters_of, takes_keyword
from pixbench._worker.arrays import Array, Json, finished, mismatch, place_of, view_of
from pixbench._worker.gpus import GpuLibrary

# This is several times the largest cache of a GPU.
CACHE_FLUSH_BYTES = 256 << 20


def keywords_for(function: Callable[..., Any], params: Json, threads: int = 1) -> Json:
    """A function gets only the keywords that it takes, and `threads` only if it names that."""
    given = {name: value for name, value in params.items() if takes_keyword(function, name)}
    if "threads" in parameters_of(function):
        given.setdefault("threads", threads)
    bound = function.keywords if isinstance(function, functools.partial) else {}
    return {name: value for name, value in given.items() if name not in bound}


def as_list(returned: Any) -> list[Any]:
    return list(returned) if isinstance(returned, tuple | list) else [returned]


class Call:
    def __init__(self, variant: Variant, keywords: Json) -> None:
        self.variant = variant
        self.keywords = keywords
        self.returns_outputs = "out" not in parameters_of(variant.function)
        self.inputs: list[Array] = []
        self.outputs: list[Array] = []
        self.ports: list[Json] = []
        self.results: list[Any] = []

    def bind(self, inputs: list[Json], outputs: list[Json]) -> Callable[[], object]:
        """Returns what the harness times."""
        self.release()
        self.inputs = [view_of(each, writable=False) for each in inputs]
        self.outputs = [view_of(each, writable=True) for each in outputs]
        self.ports = outputs
        return self._timed()

    def _bound_to(self, inputs: list[Any], outputs: list[Any]) -> Callable[[], Any]:
        function = functools.partial(self.variant.function, *inputs, **self.keywords)
        if self.returns_outputs:
            return function
        return functools.partial(function, out=outputs[0] if len(outputs) == 1 else tuple(outputs))

    def _timed(self) -> Callable[[], object]:
        function = self._bound_to(self.inputs, self.outputs)
        inputs, interleaved = self.inputs, self.ports[0]["interleaved"]

        def call_and_keep() -> None:
            returned = function()
            if type(returned) is np.ndarray:
                self.results = [finished(returned, inputs, interleaved)]
            else:
                self.results = [finished(each, inputs, interleaved) for each in as_list(returned)]

        return call_and_keep if self.returns_outputs else function

    def _fault(self) -> str | None:
        names = [port["name"] for port in self.ports]
        return mismatch(self.results, self.outputs, names) if self.returns_outputs else None

    def collect(self) -> Json:
        if fault := self._fault():
            self.release()
            return {"fault": fault}
        return {"arrays": self._places()}

    def _places(self) -> list[Json]:
        return [place_of(each, self.ports[0]["interleaved"]) for each in self.results]

    def release(self) -> None:
        self.results = []


class GpuCall(Call):
    def __init__(self, variant: Variant, keywords: Json, gpu: GpuLibrary) -> None:
        super().__init__(variant, keywords)
        self.gpu = gpu
        self.gpu_inputs: list[Any] = []
        self.gpu_outputs: list[Any] = []
        self.flush_buffer: Any = None

    def _timed(self) -> Callable[[], object]:
        gpu = self.gpu
        self.gpu_inputs = [gpu.upload(each) for each in self.inputs]
        self.gpu_outputs = [] if self.returns_outputs else list(map(gpu.upload, self.outputs))
        function = self._bound_to(self.gpu_inputs, self.gpu_outputs)
        gpu.synchronize()

        def call_and_wait() -> None:
            returned = function()
            if self.returns_outputs:
                self.results = [
                    gpu.from_dlpack(each) if hasattr(each, "__dlpack__") else each
                    for each in as_list(returned)
                ]
            gpu.synchronize()

        return call_and_wait

    def _places(self) -> list[Json]:
        return []

    def _upload(self, arrays: list[Array], gpu_arrays: list[Any]) -> None:
        for array, gpu_array in zip(arrays, gpu_arrays, strict=False):
            self.gpu.overwrite(gpu_array, array)
        self.gpu.synchronize()

    def upload_inputs(self) -> None:
        self._upload(self.inputs, self.gpu_inputs)

    def upload_outputs(self) -> None:
        self._upload(self.outputs, self.gpu_outputs or self.results)

    def download_outputs(self) -> None:
        for output, gpu_array in zip(self.outputs, self.gpu_outputs or self.results, strict=False):
            output[...] = self.gpu.download(gpu_array)

    def inputs_differ(self) -> bool:
        return any(
            self.gpu.download(gpu_array).tobytes() != array.tobytes()
            for array, gpu_array in zip(self.inputs, self.gpu_inputs, strict=True)
        )

    def flush_caches(self) -> None:
        if self.flush_buffer is None:
            self.flush_buffer = self.gpu.upload(np.zeros(CACHE_FLUSH_BYTES // 4, np.float32))
        self.flush_buffer.sum()
        self.gpu.synchronize()
