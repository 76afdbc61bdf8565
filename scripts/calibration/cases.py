"""The cases that the calibration gates: tuned CPU variants and NumPy kernels, with defaults."""

import dataclasses


@dataclasses.dataclass(frozen=True)
class Selection:
    """Variants that can share a gate, since a gate's flags apply to all of its variants."""

    type: str
    size: tuple[int, int, int]
    threads: str
    variants: tuple[str, ...]


BILATERAL_GRID = ("bilateral_grid/highway/sliding_grid", "bilateral_grid/halide/sliding_grid")
EDGES = ("edges/highway/fused_rows", "edges/halide/fused")
HISTOGRAM = ("histogram/highway/narrow_indices", "histogram/halide/several_tables")
LOCAL_LAPLACIAN = (
    "local_laplacian/highway/fused_sweeps",
    "local_laplacian/halide/levels_in_lanes",
    "local_laplacian/halide/searched",
)
MEDIAN = ("median/highway/tiled_network", "median/halide/shared_rows")
SOBEL = ("sobel/highway/streamed_bands", "sobel/halide/sliding_rows")
STENCIL = ("stencil/highway/direct_rows", "stencil/highway/plane_ring")
TRANSPOSE = ("transpose/highway/whole_lines", "transpose/halide/register_blocks")

# Every gate computes its reference outputs again, so algorithms with a slow reference get small
# images. The large images do not fit in a core's own caches.
SELECTIONS = (
    Selection("u8", (1920, 1080, 1), "1", SOBEL + TRANSPOSE + HISTOGRAM),
    Selection("u8", (640, 480, 1), "1", MEDIAN + EDGES + SOBEL),
    Selection("f32", (1280, 720, 1), "1", SOBEL + TRANSPOSE + HISTOGRAM),
    Selection("u16", (1920, 1080, 1), "all", TRANSPOSE + HISTOGRAM),
    Selection("f32", (256, 256, 1), "1", BILATERAL_GRID + MEDIAN + SOBEL),
    Selection("u16", (256, 192, 3), "1", LOCAL_LAPLACIAN + MEDIAN),
    Selection("f32", (640, 480, 1), "all", BILATERAL_GRID + MEDIAN + SOBEL),
    Selection("f32", (128, 128, 32), "1", STENCIL + TRANSPOSE),
)

# These are in tests/calibration/numpy_kernels.py. Half of them allocate their outputs.
NUMPY = tuple(
    f"{algorithm}/numpy/{schedule}"
    for algorithm in ("median", "sobel", "transpose")
    for schedule in ("filled", "returned")
)
NUMPY_SELECTIONS = (
    Selection("u8", (640, 480, 1), "1", NUMPY),
    Selection("f32", (256, 256, 1), "1", (*NUMPY, "gradient/numpy/returned")),
    Selection("u8", (1280, 720, 1), "1", (*NUMPY, "histogram/numpy/returned")),
    Selection("f32", (640, 480, 1), "all", (*NUMPY, "gradient/numpy/returned")),
)
