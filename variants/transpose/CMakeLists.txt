add_variant(opencv opencv_transpose.cpp)
pixbench_add_halide_variant(transpose/halide/register_blocks
  WORKER cpu SOURCES halide_register_blocks.cpp GENERATOR transpose TYPES u8 u16 f32 c64
  IDEA "Small blocks turned in registers, inside tiles that read and write whole cache lines.")
