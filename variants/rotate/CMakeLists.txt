add_peer_variant(opencv warp_affine)
add_peer_variant(ipp warp_affine)
add_peer_variant(vips right_angles)
add_declining_peer(npp rotate "nppiRotate works with positions in f32, and leaves the pixels outside the rotated image unwritten")
add_highway_variant(highway_gathered_tiles.cpp)
add_halide_variant(rotate/halide/tiles
  SOURCES halide_tiles.cpp GENERATOR rotate TYPES u8 u16 f32 IDEA "Gathers in tiles, whose source stays in the cache.")
add_cuda_variant(cuda_shared_tile.cu)
