add_variant(opencv opencv_median_blur.cpp)
add_halide_variant(median/halide/shared_rows
  SOURCES halide_shared_rows.cpp GENERATOR median TYPES u8 u16 f32
  SPECIALIZE radius=1 radius=2 radius=3
  IDEA "Min/max networks that sort each row of a window once, and merge what two outputs share.")
add_cuda_variant(cuda_shared_tile.cu)
add_cuda_variant(cuda_register_networks.cu)
add_halide_gpu_variant(median shared_rows TYPES u8 u16 f32 SPECIALIZE radius=1 radius=2 radius=3
  IDEA "A block sorts each row of its windows once, and a thread merges them for two outputs.")
