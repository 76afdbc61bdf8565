add_peer_variant(opencv differences)
add_highway_variant(highway_streamed_rows.cpp)
add_halide_variant(gradient/halide/fused_rows
  SOURCES halide_fused_rows.cpp GENERATOR gradient TYPES f32 IDEA "Both gradients of each row in turn, down strips.")
add_cuda_variant(cuda_sliding_rows.cu)
