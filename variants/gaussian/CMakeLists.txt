add_peer_variant(opencv gaussian_blur)
add_peer_variant(ipp filter_gaussian)
add_peer_variant(vips separable_convolution)
add_peer_variant(npp filter_gauss)
add_highway_variant(highway_direct_or_decimated.cpp)
add_halide_variant(gaussian/halide/row_by_row
  SOURCES halide_row_by_row.cpp GENERATOR gaussian TYPES u8 u16 f32
  IDEA "Each output row from all of its symmetric taps: down the columns, and then along the row.")
add_cuda_variant(cuda_direct_or_decimated.cu)
