"""An algorithm of your own, with its reference and one variant."""

import numpy as np
from numpy.typing import NDArray

import pixbench

Image = NDArray[np.uint8]


@pixbench.algorithm("invert", types=["u8"])
def invert(input: Image) -> Image:
    """The negative of an image."""
    return 255 - input


@pixbench.variant("invert/numpy/in_place", parallel=False)
def in_place(input: Image, *, out: Image) -> None:
    """Flips the bits, straight into the output."""
    np.invert(input, out=out)
