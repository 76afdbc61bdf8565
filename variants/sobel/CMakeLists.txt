add_peer_variant(opencv derivative_filters)
add_peer_variant(ipp gradient_vector)
add_peer_variant(ipp two_filters)
add_peer_variant(vips convolutions)
add_highway_variant(highway_streamed_bands.cpp)
add_halide_variant(sobel/halide/sliding_rows
  SOURCES halide_sliding_rows.cpp GENERATOR sobel TYPES u8 f32
  IDEA "Both gradients in one pass down strips, from a ring of padded rows.")
add_cuda_variant(cuda_shared_tile.cu)
add_cuda_variant(cuda_sliding_rows.cu)
add_halide_gpu_variant(sobel rows_per_thread TYPES u8 f32
  IDEA "Both gradients in one launch, with four rows for each thread.")
