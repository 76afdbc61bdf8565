"""The kernels of `scripts/calibrate --python`, which are slowed as those of slowdown.cpp are."""

import functools
import os
import time

import numpy as np

import pixbench

IS_SLOWED = os.environ.get("PIXBENCH_SLOWED_PROGRAM") == __file__
SLOWDOWNS = dict(line.split() for line in os.environ.get("PIXBENCH_SLOWDOWNS", "").splitlines())


def variant(name):
    def declare(function):
        share = int(SLOWDOWNS.get(name, 0)) / 100

        @functools.wraps(function)
        def slowed(*inputs, **keywords):
            start = time.perf_counter()
            result = function(*inputs, **keywords)
            end = start + (1 + share) * (time.perf_counter() - start)
            while time.perf_counter() < end:
                pass
            return result

        pixbench.variant(name)(slowed if IS_SLOWED and share else function)
        return function

    return declare


def padded(input):
    return np.pad(input, ((0, 0), (1, 1), (1, 1)), "edge")


def rows(image):
    return image[:, :-2], image[:, 1:-1], image[:, 2:]


def columns(image):
    return image[..., :-2], image[..., 1:-1], image[..., 2:]


def middle(a, b, c, out=None):
    return np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c), out=out)


@variant("median/numpy/filled")
def median(input, *, out):
    three = rows(padded(input))
    low = functools.reduce(np.maximum, columns(functools.reduce(np.minimum, three)))
    high = functools.reduce(np.minimum, columns(functools.reduce(np.maximum, three)))
    return middle(low, middle(*columns(middle(*three))), high, out)


@variant("median/numpy/returned")
def _(input):
    return median(input, out=None)


@variant("sobel/numpy/filled")
def sobel(input, *, out):
    up, row, down = rows(padded(input).astype(np.result_type(input, np.int16), copy=False))
    left, _, right = columns(up + 2 * row + down)
    first, centre, last = columns(down - up)
    return np.subtract(right, left, out=out[0]), np.add(first + last, 2 * centre, out=out[1])


@variant("sobel/numpy/returned")
def _(input):
    return sobel(input, out=(None, None))


@variant("transpose/numpy/filled")
def _(input, *, out):
    out[...] = input.swapaxes(1, 2)


@variant("transpose/numpy/returned")
def _(input):
    return input.swapaxes(1, 2).copy()


@variant("gradient/numpy/returned")
def _(input):
    return np.gradient(input, axis=(2, 1))


@variant("histogram/numpy/returned")
def _(input):
    return np.bincount(input.ravel(), minlength=256).astype(np.uint32).reshape(1, 1, 256)
