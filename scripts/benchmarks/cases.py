"""The cases of each benchmark, as arguments of `pixbench run`."""

import dataclasses

SIZES = ("256x256", "640x480", "1280x720", "1920x1080", "3840x2160", "7680x4320")
POWERS_OF_TWO = (512, 1024, 2048, 4096)


@dataclasses.dataclass(frozen=True)
class Sweep:
    """The cases of one `pixbench run`."""

    algorithm: str
    flags: tuple[str, ...]


def each(flag: str, *values: object) -> tuple[str, ...]:
    return tuple(f"--{flag}={value}" for value in values)


def widths_near(power: int) -> tuple[int, ...]:
    """Rows of `power` pixels collide in the caches, and rows of one more are not aligned."""
    return power - 64, power, power + 1, power + 64


def swept(parameter: str, *values: object) -> tuple[str, ...]:
    return each("set", *(f"{parameter}={value}" for value in values))


PHOTO = each("dataset", "photo")
UHD = each("size", "3840x2160")
VGA = each("size", "640x480")
# Of our medians only `auto` is timed, since it calls the best of these for each radius.
METHODS = ("tiled_network", "interpreted_network", "column_histograms", "ranked_histograms")
MEDIAN = PHOTO + each("exclude", *(f"median/highway/{method}" for method in METHODS))
PLANAR = (
    Sweep("local_laplacian", PHOTO),
    Sweep("bilateral_grid", PHOTO),
    Sweep("sobel", PHOTO),
    Sweep("transpose", PHOTO),
    Sweep("histogram", PHOTO),
    Sweep("median", MEDIAN + swept("radius", 1, 2)),
    Sweep("edges", PHOTO),
    Sweep("gradient", PHOTO),
    Sweep("rotate", PHOTO),
    Sweep("susan", PHOTO),
    Sweep("unwrap", PHOTO),
    Sweep("resize", PHOTO),
    Sweep("gaussian", PHOTO),
)
CONVOLUTION = each(
    "set", "window_x=3", "window_y=3", "stride_x=1", "stride_y=1", "pad_x=1", "pad_y=1"
)


def at_sizes(*sizes: str) -> list[Sweep]:
    return [Sweep(sweep.algorithm, sweep.flags + each("size", *sizes)) for sweep in PLANAR]


# A transpose turns the height into a width, so the height is near a power of two as well.
WIDTH_SIZES = [f"{w}x{(w + 1) // 2}" for power in POWERS_OF_TWO for w in widths_near(power)]
SWEEPS = {
    "peers": [
        Sweep("local_laplacian", PHOTO + UHD),
        Sweep("bilateral_grid", PHOTO + UHD),
        Sweep("sobel", PHOTO + UHD),
        Sweep("transpose", PHOTO + each("size", "3840x2160", "4096x4096")),
        Sweep("histogram", UHD + each("type", "u8") + each("dataset", "photo", "noise", "flat")),
        Sweep("histogram", PHOTO + UHD + each("type", "u16", "f32")),
        Sweep("median", MEDIAN + UHD + swept("radius", 1, 2)),
        Sweep("median", MEDIAN + UHD + each("type", "u8") + swept("radius", 3, 7, 15)),
        # At 3840x2160, the peers that have these cases take seconds for each call.
        Sweep("median", MEDIAN + VGA + each("type", "u16", "f32") + swept("radius", 3, 7)),
        Sweep("stencil", each("size", "256x256x256") + each("set", "shape=laplace7")),
        Sweep("gradient", PHOTO + UHD),
        Sweep("rotate", PHOTO + UHD + swept("method", "bilinear", "nearest")),
        Sweep("rotate", PHOTO + UHD + each("set", "degrees=90", "crop=0")),
        Sweep("susan", PHOTO + UHD),
        Sweep("unwrap", PHOTO + UHD),
        Sweep("unwrap", PHOTO + UHD + CONVOLUTION),
        Sweep("resize", PHOTO + UHD + swept("scale", 0.13, 0.5, 2.3)),
        Sweep("gaussian", PHOTO + UHD + swept("sigma", 1, 2, 8, 32)),
    ],
    "sizes": at_sizes(*SIZES),
    "widths": at_sizes(*WIDTH_SIZES),
}
