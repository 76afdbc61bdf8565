add_peer_variant(opencv linear)
add_peer_variant(ipp linear)
add_declining_peer(vips resize "vips_resize repeats the border instead of normalising its weights, rounds positions to 1/64, and clips between its passes")
add_declining_peer(npp resize "nppiResize does not widen its filter when it shrinks, and repeats the border instead of normalising its weights; no peer has been written for an enlarging triangle, where the two may agree")
add_highway_variant(highway_band_products.cpp)
add_halide_variant(resize/halide/columns_first
  SOURCES halide_columns_first.cpp GENERATOR resize TYPES u8 u16 f32
  IDEA "Each output row from tables of weights: down the columns, and then gathered along the row.")
add_cuda_variant(cuda_band_products.cu)
