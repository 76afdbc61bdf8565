add_highway_variant(highway_sliding_grid.cpp)
add_halide_variant(bilateral_grid/halide/breadth_first ROLE baseline
  SOURCES halide_breadth_first.cpp GENERATOR bilateral_grid TYPES f32 SPECIALIZE s_sigma=8
  IDEA "The classic schedule: every stage of the grid stored whole, parallel over z, four lanes wide.")
add_halide_variant(bilateral_grid/halide/sliding_grid
  SOURCES halide_sliding_grid.cpp GENERATOR bilateral_grid TYPES f32 SPECIALIZE s_sigma=8
  IDEA "A ring of grid rows, interpolated in y once a row, with a pixel's four values in one load.")
set(generator SOURCES halide_sliding_grid.cpp GENERATOR bilateral_grid TYPES f32 SPECIALIZE s_sigma=8)
add_halide_variant(bilateral_grid/halide/searched ${generator} SCHEDULE searched.json
  IDEA "What `pixbench tune` found from nothing, on two cores with AVX-512.")
add_autoscheduled_variants(bilateral_grid ${generator})
add_cuda_variant(cuda_stage_by_stage.cu)
add_cuda_variant(cuda_fused_tiles.cu)
add_halide_gpu_variant(bilateral_grid breadth_first ROLE baseline TYPES f32 SPECIALIZE s_sigma=8
  IDEA "The classic schedule: every stage of the grid stored whole, in GPU tiles.")
add_halide_gpu_variant(bilateral_grid fused_tiles TYPES f32 SPECIALIZE s_sigma=8
  IDEA "Two launches: splat with the blur along z, then the other blurs with the slice.")
