add_highway_variant(highway_plane_ring.cpp)
add_cuda_variant(cuda_marching_tiles.cu)
add_variant(opencl opencl_generated.cpp)
add_variant(opencl opencl_source.cpp)
