if(TARGET hwy::hwy)
  add_library(edges_band_filter STATIC band_filter.cpp)
  target_link_libraries(edges_band_filter PUBLIC pixbench_highway PRIVATE pixbench_internal pixbench::aligned_code)
  target_compile_options(edges_band_filter PRIVATE -ffp-contract=off)
  foreach(worker cpu mpi)
    if(TARGET pixbench-worker-${worker})
      target_link_libraries(pixbench-worker-${worker} PRIVATE edges_band_filter)
    endif()
  endforeach()
endif()
add_highway_variant(highway_fused_rows.cpp)
add_variant(mpi mpi_halo_exchange.cpp)
add_halide_variant(edges/halide/stage_by_stage ROLE baseline SOURCES halide_stage_by_stage.cpp GENERATOR edges TYPES u8
  IDEA "Scaling, the grid, gamma, Sobel and the length each store a whole image.")
add_halide_variant(edges/halide/fused SOURCES halide_fused.cpp GENERATOR edges TYPES u8
  IDEA "Only the grid is stored; a ring of three rows carries the slice through gamma to Sobel.")
add_cuda_variant(cuda_fused_tiles.cu)
add_halide_gpu_variant(edges fused_tiles TYPES u8
  IDEA "A block slices its tile and a border into shared memory, with gamma, and takes Sobel from there.")
