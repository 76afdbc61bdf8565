add_peer_variant(opencv transpose)
add_peer_variant(ipp transpose)
add_peer_variant(vips rotate_and_flip)
add_peer_variant(npp transpose)
add_highway_variant(highway_whole_lines.cpp)
add_highway_variant(highway_buffered_tiles.cpp)
add_halide_variant(transpose/halide/register_blocks
  SOURCES halide_register_blocks.cpp GENERATOR transpose TYPES u8 u16 f32 c64
  IDEA "Small blocks transposed in registers, inside tiles that read and write whole cache lines.")
add_cuda_variant(cuda_padded_tile.cu)
add_cuda_variant(cuda_wide_words.cu)
add_halide_gpu_variant(transpose shared_tile TYPES u8 u16 f32 c64 IDEA "A padded 32x32 shared tile.")
