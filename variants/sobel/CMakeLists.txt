add_variant(opencv opencv_derivative_filters.cpp)
pixbench_add_halide_variant(sobel/halide/sliding_rows
  WORKER cpu SOURCES halide_sliding_rows.cpp GENERATOR sobel TYPES u8 f32
  IDEA "Both gradients in one pass down strips, from a ring of padded rows.")
