"""NumPy arrays over the harness's buffers, and the rules for arrays that a function returns."""

import types
from typing import Any

import numpy as np

from pixbench._declarations import PixelType

Array = np.ndarray[Any, Any]
Json = dict[str, Any]
DTYPES: dict[PixelType, np.dtype[Any]] = {
    "u8": np.dtype(np.uint8),
    "s8": np.dtype(np.int8),
    "u16": np.dtype(np.uint16),
    "s16": np.dtype(np.int16),
    "u32": np.dtype(np.uint32),
    "s32": np.dtype(np.int32),
    "f16": np.dtype(np.float16),
    "f32": np.dtype(np.float32),
    "f64": np.dtype(np.float64),
    "c64": np.dtype(np.complex64),
}
DLPACK_CPU = 1


def view_of(buffer: Json, writable: bool) -> Array:
    shape = buffer["shape"]
    planes, height, width = shape["planes"], shape["height"], shape["width"]
    if buffer["interleaved"]:
        lengths, steps = (height, width, planes), (buffer["row_stride"], planes, 1)
    else:
        lengths, steps = (planes, height, width), (buffer["plane_stride"], buffer["row_stride"], 1)
    dtype = DTYPES[shape["type"]]
    interface = {
        "version": 3,
        "data": (buffer["address"], not writable),
        "typestr": dtype.str,
        "shape": lengths,
        "strides": tuple(step * dtype.itemsize for step in steps),
    }
    return np.asarray(types.SimpleNamespace(__array_interface__=interface))


def place_of(array: Array, interleaved: bool) -> Json:
    """This is the reverse of `view_of`."""
    outer, middle, _ = (stride // array.itemsize for stride in array.strides)
    return {
        "address": array.ctypes.data,
        "plane_stride": outer,
        "row_stride": outer if interleaved else middle,
        "writable": array.flags.writeable,
    }


def lies_in_rows(array: Array, interleaved: bool) -> bool:
    """Returns True for an array in C order, and for a crop of one."""
    if array.ndim != 3:
        return False
    extent = array.itemsize
    for axis in (2, 1, 0):
        length, stride = array.shape[axis], array.strides[axis]
        within_row = axis == 2 or (interleaved and axis == 1)
        if length > 1:
            if stride < extent or stride % array.itemsize or (within_row and stride > extent):
                return False
            extent += (length - 1) * stride
    return array.flags.aligned


def finished(value: Any, inputs: list[Array], interleaved: bool) -> Any:
    """Does, on the clock, whatever work a returned value has put off.

    A transposed view costs nothing until it is copied, and another library's array may be
    unfinished until it is read. A value that is no array is left for `mismatch` to describe.
    """
    if type(value) is not np.ndarray:
        if not hasattr(value, "__dlpack_device__") or isinstance(value, np.ndarray):
            if value is None or isinstance(value, int | float | str | dict):
                return value
            value = np.asarray(value)
        elif value.__dlpack_device__()[0] == DLPACK_CPU:
            value = np.from_dlpack(value)
        else:
            value = np.from_dlpack(value, device="cpu")
    if value.base is not None:
        for each in inputs:
            if np.may_share_memory(value, each):
                return value.copy()
    return value if value.flags.c_contiguous or lies_in_rows(value, interleaved) else value.copy()


def mismatch(results: list[Any], outputs: list[Array], names: list[str]) -> str | None:
    """Says how the returned values differ from the outputs in number, dtype or shape."""
    if len(results) != len(outputs):
        return f"it returned {len(results)} values, and the outputs are {', '.join(names)}"
    for result, output, name in zip(results, outputs, names, strict=True):
        if not hasattr(result, "dtype"):
            got = "None" if result is None else f"a value of type {type(result).__name__}"
        else:
            dtype = str(result.dtype).removeprefix("torch.")
            if dtype == str(output.dtype) and tuple(result.shape) == output.shape:
                continue
            got = f"dtype {dtype} and shape {tuple(result.shape)}"
        return f"it returned {got}, but '{name}' has dtype {output.dtype} and shape {output.shape}"
    return None
