add_highway_variant(highway_fused_sweeps.cpp)
add_halide_variant(local_laplacian/halide/breadth_first ROLE baseline
  SOURCES halide_breadth_first.cpp GENERATOR local_laplacian TYPES u16 SPECIALIZE pyramid=8
  IDEA "The classic schedule: every pyramid level stored whole, parallel over strips or over k, four lanes wide.")
add_halide_variant(local_laplacian/halide/levels_in_lanes
  SOURCES halide_levels_in_lanes.cpp GENERATOR local_laplacian TYPES u16 SPECIALIZE pyramid=8
  IDEA "A pixel's intensity levels form one vector; level 0 and the Laplacians are never stored.")
set(generator SOURCES halide_levels_in_lanes.cpp GENERATOR local_laplacian TYPES u16 SPECIALIZE pyramid=8)
add_halide_variant(local_laplacian/halide/searched ${generator} SCHEDULE searched.json
  IDEA "What `pixbench tune` found from nothing, on two cores with AVX-512.")
add_autoscheduled_variants(local_laplacian ${generator})
add_cuda_variant(cuda_stage_by_stage.cu)
add_cuda_variant(cuda_fused_levels.cu)
add_halide_gpu_variant(local_laplacian breadth_first ROLE baseline TYPES u16 SPECIALIZE pyramid=8
  IDEA "The classic schedule: every pyramid level stored whole, in GPU tiles.")
add_halide_gpu_variant(local_laplacian levels_in_vectors TYPES u16 SPECIALIZE pyramid=8
  IDEA "Four intensity levels in each load; level 0 lives only in shared memory and registers.")
