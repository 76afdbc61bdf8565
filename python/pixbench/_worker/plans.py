"""The inputs, outputs and tolerance of a case of an algorithm that is written in Python."""

import dataclasses

import numpy as np

from pixbench._declarations import Algorithm, Shape, parameters_of
from pixbench._worker.arrays import DTYPES, Json, finished
from pixbench._worker.calls import as_list, keywords_for

# Every process asks for the plan, so a large case is tried only on two strips, each with one of its
# sides. A reference that keeps the size of both is taken to keep the case's.
TRIAL_SIDE = 37
PIXEL_TYPES = {dtype: name for name, dtype in DTYPES.items()}


def returned_shapes(algorithm: Algorithm, shape: Shape, params: Json) -> list[Shape] | None:
    """Runs the reference. If that raises, this returns None, and the case reports it later."""
    function = algorithm.reference.function
    # A flat image could make the reference divide by its range.
    ramp = (np.arange(1, 98) / (1 if DTYPES[shape.type].kind in "iu" else 98)).astype(
        DTYPES[shape.type]
    )
    trial = np.resize(ramp, shape[1:])
    trial.flags.writeable = False
    try:
        returned = function(*[trial] * len(algorithm.inputs), **keywords_for(function, params))
        arrays = [np.asarray(finished(each, [], False)) for each in as_list(returned)]
    except (Exception, SystemExit):
        return None
    for array in arrays:
        if array.ndim != 3 or array.dtype not in PIXEL_TYPES:
            raise TypeError(
                f"the reference of {algorithm.name} returned dtype {array.dtype} and shape "
                f"{array.shape} for an input of shape {trial.shape}. An output has three axes, and "
                f"is one of {', '.join(map(str, PIXEL_TYPES))}; use .astype or .reshape"
            )
    return [Shape(PIXEL_TYPES[array.dtype], *array.shape) for array in arrays]


class Planner:
    def __init__(self) -> None:
        self._known: dict[str, list[Shape]] = {}

    def _outputs_of_same_size(
        self, algorithm: Algorithm, shape: Shape, params: Json
    ) -> list[Shape] | None:
        for size in ((shape.height, TRIAL_SIDE), (TRIAL_SIDE, shape.width)):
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
        key = repr((algorithm.name, shape, params))
        if key not in self._known:
            self._known[key] = self._learnt(algorithm, shape, params)
        return self._known[key]

    def _learnt(self, algorithm: Algorithm, shape: Shape, params: Json) -> list[Shape]:
        is_large = min(shape.height, shape.width) > 2 * TRIAL_SIDE
        if is_large and (outputs := self._outputs_of_same_size(algorithm, shape, params)):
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
