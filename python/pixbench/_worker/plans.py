"""The inputs, outputs and tolerance of a case of an algorithm that is written in Python."""

import dataclasses

import numpy as np

from pixbench._declarations import Algorithm, Decline, Shape
from pixbench._worker.arrays import DTYPES, Json, finished
from pixbench._worker.calls import as_list, keywords_for, parameters_of

# A reference that keeps both of these heights and widths is taken to keep any.
TRIAL_SIZES = ((17, 23), (46, 38))
PIXEL_TYPES = {dtype: name for name, dtype in DTYPES.items()}


def returned_shapes(algorithm: Algorithm, shape: Shape, params: Json) -> list[Shape] | None:
    """Runs the reference. If that raises, this returns None, and the case reports it later."""
    function = algorithm.reference.function
    blank = np.ones(shape[1:], DTYPES[shape.type])
    blank.flags.writeable = False
    try:
        returned = function(*[blank] * len(algorithm.inputs), **keywords_for(function, params))
        arrays = [np.asarray(finished(each, [], False)) for each in as_list(returned)]
    except (Exception, SystemExit):
        return None
    for array in arrays:
        if array.ndim != 3 or array.dtype not in PIXEL_TYPES:
            raise Decline(
                f"the reference of {algorithm.name} returned dtype {array.dtype} and shape "
                f"{array.shape}. An output has the shape (planes, height, width), and is one of "
                + ", ".join(map(str, PIXEL_TYPES))
            )
    return [Shape(PIXEL_TYPES[array.dtype], *array.shape) for array in arrays]


class Planner:
    def __init__(self) -> None:
        self._trials: dict[str, list[Shape] | None] = {}

    def _outputs_of_same_size(
        self, algorithm: Algorithm, shape: Shape, params: Json
    ) -> list[Shape] | None:
        for size in TRIAL_SIZES:
            outputs = returned_shapes(algorithm, Shape(shape.type, shape.planes, *size), params)
            if outputs is None or any(each[2:] != size for each in outputs):
                return None
        return outputs

    def _outputs(self, algorithm: Algorithm, shape: Shape, params: Json) -> list[Shape]:
        if algorithm.outputs is not None:
            stated = algorithm.outputs(shape, **keywords_for(algorithm.outputs, params))
            return [stated] if isinstance(stated, Shape) else list(stated)
        if "out" in parameters_of(algorithm.reference.function):
            return [shape]
        key = repr((algorithm.name, shape.type, shape.planes, params))
        if key not in self._trials:
            self._trials[key] = self._outputs_of_same_size(algorithm, shape, params)
        if outputs := self._trials[key]:
            return [each._replace(height=shape.height, width=shape.width) for each in outputs]
        return returned_shapes(algorithm, shape, params) or [shape]

    def plan(self, algorithm: Algorithm, shape: Shape, params: Json) -> Json:
        outputs = self._outputs(algorithm, shape, params)
        names = [f"output{index}" for index in range(len(outputs))]
        return {
            "inputs": [{"name": name, "shape": shape._asdict()} for name in algorithm.inputs],
            "outputs": [
                {"name": name if len(outputs) > 1 else "output", "shape": output._asdict()}
                for name, output in zip(names, outputs, strict=True)
            ],
            "tolerance": dataclasses.asdict(algorithm.tolerance),
        }
