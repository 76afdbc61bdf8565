"""The median and Sobel of five Python libraries. A missing one skips only its own variants."""

import functools
from typing import Any

import numpy as np

import pixbench

Image = np.ndarray[Any, Any]
Gradients = tuple[Image, Image]


@pixbench.variant("median/scipy/median_filter", role="peer", parallel=False, requires=["scipy"])
def scipy_median(input: Image, *, radius: int, out: Image) -> None:
    """scipy.ndimage.median_filter, which selects from each window."""
    import scipy.ndimage

    side = 2 * radius + 1
    if input.size * side**2 > 2e8:
        raise pixbench.Decline("it would take too long")
    scipy.ndimage.median_filter(input, (1, side, side), mode="nearest", output=out)


@pixbench.variant("sobel/scipy/sobel", role="peer", parallel=False, requires=["scipy"])
def scipy_sobel(input: Image, *, out: Gradients) -> None:
    """scipy.ndimage.sobel, which makes two passes for each gradient."""
    import scipy.ndimage

    for plane, dx, dy in zip(input, *out, strict=True):
        scipy.ndimage.sobel(plane, axis=1, mode="nearest", output=dx)
        scipy.ndimage.sobel(plane, axis=0, mode="nearest", output=dy)


@pixbench.variant(
    "median/skimage/rank", types=["u8"], role="peer", parallel=False, requires=["skimage"]
)
def skimage_median(input: Image, *, radius: int) -> Image:
    """skimage.filters.rank.median, a sliding histogram, on a padded copy."""
    import skimage.filters.rank

    _, height, width = input.shape
    window = np.ones((2 * radius + 1,) * 2, bool)
    # The library shrinks its window at the border, and our median repeats the border.
    planes = [skimage.filters.rank.median(np.pad(each, radius, "edge"), window) for each in input]
    return np.stack(planes)[:, radius : radius + height, radius : radius + width]


@pixbench.variant(
    "sobel/skimage/sobel", types=["f32"], role="peer", parallel=False, requires=["skimage"]
)
def skimage_sobel(input: Image, *, out: Gradients) -> None:
    """skimage.filters.sobel, multiplied by the 4 that it divides by."""
    import skimage.filters

    for plane, dx, dy in zip(input, *out, strict=True):
        np.multiply(skimage.filters.sobel(plane, axis=1, mode="nearest"), 4, out=dx)
        np.multiply(skimage.filters.sobel(plane, axis=0, mode="nearest"), 4, out=dy)


@pixbench.variant("median/cv2/median_blur", role="peer", requires=["cv2"])
def opencv_median(input: Image, *, radius: int, out: Image) -> None:
    """cv2.medianBlur, straight into the output."""
    import cv2

    if radius > (127 if input.dtype == np.uint8 else 2):
        raise pixbench.Decline("OpenCV has only u8 above radius 2, and no radius above 127")
    for plane, result in zip(input, out, strict=True):
        cv2.medianBlur(plane, 2 * radius + 1, dst=result)


@pixbench.variant("sobel/cv2/sobel", role="peer", requires=["cv2"])
def opencv_sobel(input: Image, *, out: Gradients) -> None:
    """cv2.Sobel, once for each gradient."""
    import cv2

    depth = cv2.CV_16S if input.dtype == np.uint8 else cv2.CV_32F
    for plane, dx, dy in zip(input, *out, strict=True):
        cv2.Sobel(plane, depth, 1, 0, dst=dx, borderType=cv2.BORDER_REPLICATE)
        cv2.Sobel(plane, depth, 0, 1, dst=dy, borderType=cv2.BORDER_REPLICATE)


def median_of_nine(window: list[list[Any]], least: Any, most: Any) -> Any:
    """Sorts each row, after which the median is that of three candidates."""

    def middle(a: Any, b: Any, c: Any) -> Any:
        return most(least(a, b), least(most(a, b), c))

    return middle(
        functools.reduce(most, [functools.reduce(least, row) for row in window]),
        middle(*[middle(*row) for row in window]),
        functools.reduce(least, [functools.reduce(most, row) for row in window]),
    )


@functools.cache
def numba_kernels() -> dict[str, Any]:
    import numba

    def median(padded: Image, out: Image) -> None:
        for y in numba.prange(out.shape[0]):
            up, row, down = padded[y], padded[y + 1], padded[y + 2]
            lesser, greater = np.minimum(up, row), np.maximum(up, row)
            low, high = np.minimum(lesser, down), np.maximum(greater, down)
            mid = np.maximum(lesser, np.minimum(greater, down))
            for x in range(out.shape[1]):
                a = max(low[x], low[x + 1], low[x + 2])
                b = max(min(mid[x], mid[x + 1]), min(max(mid[x], mid[x + 1]), mid[x + 2]))
                c = min(high[x], high[x + 1], high[x + 2])
                out[y, x] = max(min(a, b), min(max(a, b), c))

    def sobel(padded: Image, dx: Image, dy: Image) -> None:
        for y in numba.prange(dx.shape[0]):
            up, row, down = padded[y], padded[y + 1], padded[y + 2]
            for x in range(dx.shape[1]):
                centre = row[x + 2] - row[x]
                dx[y, x] = (up[x + 2] - up[x]) + centre + centre + (down[x + 2] - down[x])
                centre = down[x + 1] - up[x + 1]
                dy[y, x] = (down[x] - up[x]) + centre + centre + (down[x + 2] - up[x + 2])

    return {each.__name__: numba.njit(each, parallel=True) for each in (median, sobel)}


@pixbench.variant("median/numba/sorted_columns", role="peer", requires=["numba"])
def numba_median(input: Image, *, radius: int, out: Image) -> None:
    """A 3x3 median from sorted columns, compiled by Numba, on a padded copy."""
    if radius != 1:
        raise pixbench.Decline("it has only radius 1")
    for plane, result in zip(input, out, strict=True):
        numba_kernels()["median"](np.pad(plane, 1, "edge"), result)


@pixbench.variant("sobel/numba/rows", role="peer", requires=["numba"])
def numba_sobel(input: Image, *, out: Gradients) -> None:
    """Both gradients in one loop, compiled by Numba, on a padded copy."""
    for plane, dx, dy in zip(input, *out, strict=True):
        numba_kernels()["sobel"](np.pad(plane, 1, "edge").astype(dx.dtype, copy=False), dx, dy)


@functools.cache
def halide_kernel(algorithm: str, dtype: str) -> Any:
    import halide as hl

    pixel = {"uint8": hl.UInt(8), "uint16": hl.UInt(16), "float32": hl.Float(32)}[dtype]
    input = hl.ImageParam(pixel, 3)
    x, y, plane, strip = hl.Var(), hl.Var(), hl.Var(), hl.Var()
    clamped = hl.BoundaryConditions.repeat_edge(input)
    window = [[clamped[x + i, y + j, plane] for i in (-1, 0, 1)] for j in (-1, 0, 1)]
    output = hl.Func()
    if algorithm == "median":
        output[x, y, plane] = median_of_nine(window, hl.min, hl.max)
    else:
        wide = hl.Int(16) if dtype == "uint8" else pixel
        (a, b, c), (d, _, f), (g, h, i) = ([hl.cast(wide, each) for each in row] for row in window)
        output[x, y, plane] = ((c - a) + 2 * (f - d) + (i - g), (g - a) + 2 * (h - b) + (i - c))
    guarded = hl.TailStrategy.GuardWithIf
    output.split(y, strip, y, 32, guarded).parallel(strip).vectorize(x, 32, guarded)
    return output.compile_to_callable([input])


@pixbench.variant("median/halide-python/strips", role="peer", requires=["halide"])
def halide_median(input: Image, *, radius: int, out: Image) -> None:
    """A 3x3 median in parallel strips, compiled by Halide's JIT."""
    if radius != 1:
        raise pixbench.Decline("it has only radius 1")
    halide_kernel("median", input.dtype.name)(input, out)


@pixbench.variant("sobel/halide-python/strips", role="peer", requires=["halide"])
def halide_sobel(input: Image, *, out: Gradients) -> None:
    """Both gradients in parallel strips, compiled by Halide's JIT."""
    halide_kernel("sobel", input.dtype.name)(input, *out)
