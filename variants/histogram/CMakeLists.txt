add_peer_variant(opencv calc_hist)
add_peer_variant(ipp histogram)
add_peer_variant(npp histogram_even)
add_highway_variant(highway_narrow_indices.cpp)
add_highway_variant(bit_counter.cpp)
add_highway_variant(pair_counter.cpp)
add_highway_variant(table_counter.cpp)
add_halide_variant(histogram/halide/several_tables
  SOURCES halide_several_tables.cpp GENERATOR histogram TYPES u8 u16 f32
  IDEA "Each strip counts into several tables, so that equal neighbours do not wait on one counter.")
add_cuda_variant(cuda_shared_counters.cu)
add_cuda_variant(cuda_counters_per_lane.cu)
add_cuda_variant(cub_histogram_even.cu NEWER_INSTRUCTIONS PEER)
add_halide_gpu_variant(histogram table_per_band TYPES u8 u16 f32
  IDEA "A block counts a row, with atomic adds into the table of its band of rows.")
