add_variant(opencv opencv_calc_hist.cpp)
pixbench_add_halide_variant(histogram/halide/several_tables
  WORKER cpu SOURCES halide_several_tables.cpp GENERATOR histogram TYPES u8 u16 f32
  IDEA "Each strip counts into several tables, so that equal neighbours do not wait on one counter.")
