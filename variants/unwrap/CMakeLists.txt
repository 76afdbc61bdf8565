add_highway_variant(highway_shuffled_runs.cpp)
add_halide_variant(unwrap/halide/rows
  SOURCES halide_rows.cpp GENERATOR unwrap TYPES u8 u16 f32 IDEA "A vector for each row of a window that is 3 or 8 pixels wide.")
add_cuda_variant(cuda_shared_tile.cu)
