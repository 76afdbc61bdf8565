"""Answers the requests of the harness, which is harness/backends/python in a shared library."""

import ctypes
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pixbench._declarations import Shape, algorithms, variants
from pixbench._worker import description
from pixbench._worker.arrays import Json
from pixbench._worker.calls import Call, GpuCall, keywords_for
from pixbench._worker.gpus import open_library
from pixbench._worker.outcomes import outcome_of
from pixbench._worker.plans import Planner

AnswerFunction = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)
CallFunction = ctypes.CFUNCTYPE(ctypes.c_int)


class Harness:
    """Each request is answered by the method `on_OP`, whose arguments are its fields."""

    def __init__(self, library: ctypes.CDLL, file: Path) -> None:
        self._library = library
        self._file = file
        self._variants = {each.name: each for each in variants}
        self._algorithms = {each.name: each for each in algorithms}
        self._planner = Planner()
        self._answer = ctypes.create_string_buffer(0)
        self._call: Any = None
        self._timed: Callable[[], object] = lambda: None
        self._error: BaseException = RuntimeError("no call has failed")

    def serve(self, after_first_call: Callable[[], None]) -> int:
        """Returns the exit status, once the driver has gone."""
        self._after_first_call = after_first_call
        return int(self._library.pixbench_serve(AnswerFunction(self._ask), CallFunction(self._run)))

    def _run(self) -> int:
        try:
            self._timed()
        except BaseException as error:
            self._error = error
            return 1
        return 0

    def _ask(self, request: bytes) -> int:
        fields = json.loads(request)
        try:
            answer = getattr(self, "on_" + fields.pop("op"))(**fields) or {}
            # A NumPy number may have been given as a size or as a parameter.
            text = json.dumps({"outcome": {}} | answer, default=lambda number: number.item())
        except BaseException as error:
            text = json.dumps({"outcome": outcome_of(error)})
        self._answer = ctypes.create_string_buffer(text.encode())
        return ctypes.addressof(self._answer)

    def on_raise(self) -> None:
        raise self._error

    def on_catalog(self) -> Json:
        return {"description": {"catalog": description.catalog()}}

    def on_facts(self) -> Json:
        return {"description": {"name": self._file.stem, "build": description.build(self._file)}}

    def on_plan(self, algorithm: str, shape: Json, params: Json) -> Json:
        declared = self._algorithms[algorithm]
        return {"plan": self._planner.plan(declared, Shape(**shape), declared.as_declared(params))}

    def on_find_gpus(self, library: str) -> Json:
        if gpus := open_library(library).find():
            return {"gpus": gpus}
        return {"outcome": {"status": "skipped", "reason": f"{library} finds no GPU"}}

    def on_open_gpu(self, library: str, index: int) -> None:
        open_library(library).select(index)

    def on_prepare(self, variant: str, params: Json, knobs: Json, threads: int) -> Json:
        declared = self._variants[variant]
        if algorithm := self._algorithms.get(variant.partition("/")[0]):
            params = algorithm.as_declared(params)
        for name, text in knobs.items():
            params[name] = next(value for value in declared.knobs[name] if str(value) == text)
        keywords = keywords_for(declared.function, params, threads)
        if declared.gpu:
            self._call = GpuCall(declared, keywords, open_library(declared.gpu))
        else:
            self._call = Call(declared, keywords)
        return {"returns_outputs": self._call.returns_outputs}

    def on_bind(self, inputs: list[Json], outputs: list[Json]) -> None:
        timed = self._call.bind(inputs, outputs)

        def first_call() -> None:
            self._timed = timed
            timed()
            self._after_first_call()

        self._timed = first_call

    def on_collect(self) -> Any:
        return self._call.collect()

    def on_release(self) -> None:
        self._call.release()

    def on_upload_inputs(self) -> None:
        self._call.upload_inputs()

    def on_upload_outputs(self) -> None:
        self._call.upload_outputs()

    def on_download_outputs(self) -> None:
        self._call.download_outputs()

    def on_compare_inputs(self) -> Json:
        return {"differ": self._call.inputs_differ()}

    def on_flush_caches(self) -> None:
        self._call.flush_caches()
