add_highway_variant(highway_screened_rows.cpp)
add_halide_variant(susan/halide/strips
  SOURCES halide_strips.cpp GENERATOR susan TYPES u8 IDEA "Each row's sums for one neighbour after another, from a padded strip.")
add_cuda_variant(cuda_shared_tile.cu)
