pixbench_internal_library(median_networks
  HOT networks/line_tile.cpp networks/network.cpp networks/program.cpp networks/step_builder.cpp)

add_executable(write_median_networks networks/write_networks.cpp)
target_link_libraries(write_median_networks PRIVATE median_networks pixbench_internal)
set_target_properties(write_median_networks PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
add_generated_header(median_networks.inc write_median_networks)

foreach(worker cpu cuda cuda-emulated)
  if(TARGET pixbench-worker-${worker})
    target_link_libraries(pixbench-worker-${worker} PRIVATE median_networks)
  endif()
endforeach()

add_peer_variant(opencv median_blur)
add_peer_variant(ipp filter_median)
add_peer_variant(vips rank)
add_peer_variant(npp filter_median)
add_highway_variant(highway_tiled_network.cpp)
add_highway_variant(highway_interpreted_network.cpp)
add_highway_variant(highway_column_histograms.cpp)
add_highway_variant(highway_ranked_histograms.cpp)
add_highway_variant(highway_auto.cpp)
add_halide_variant(median/halide/shared_rows
  SOURCES halide_shared_rows.cpp LIBRARIES median_networks GENERATOR median TYPES u8 u16 f32
  SPECIALIZE radius=1 radius=2 radius=3
  IDEA "Min/max networks that sort each row of a window once, and merge what two outputs share.")
add_cuda_variant(cuda_shared_tile.cu)
add_cuda_variant(cuda_register_networks.cu NEWER_INSTRUCTIONS)
add_cuda_variant(cuda_interpreted_network.cu NEWER_INSTRUCTIONS)
add_cuda_variant(cuda_wavelet_matrix.cu)
add_cuda_variant(cuda_auto.cu)
add_halide_gpu_variant(median shared_rows LIBRARIES median_networks TYPES u8 u16 f32
  SPECIALIZE radius=1 radius=2 radius=3
  IDEA "A block sorts each row of its windows once, and a thread merges them for two outputs.")
