# Linking this makes <cuda_runtime.h> the emulator's.
add_library(pixbench_emulated_cuda INTERFACE)
target_include_directories(pixbench_emulated_cuda BEFORE INTERFACE include)
target_link_libraries(pixbench_emulated_cuda INTERFACE pixbench_internal)
# A misaligned load faults on a GPU, so here it must too.
target_compile_options(pixbench_emulated_cuda INTERFACE
  -fsanitize=alignment -fno-sanitize-recover=alignment -fno-strict-aliasing -ffp-contract=off
  -Wno-unknown-pragmas $<$<CONFIG:Release>:-O2>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  target_compile_options(pixbench_emulated_cuda INTERFACE -mpopcnt)
endif()
target_link_options(pixbench_emulated_cuda INTERFACE -fsanitize=alignment)

# Gives a target a .cu file for the host compiler. A file has one language in a folder, so it comes
# in through another.
function(add_emulated_source target file)
  cmake_path(ABSOLUTE_PATH file)
  cmake_path(GET file FILENAME name)
  set(wrapper "${CMAKE_CURRENT_BINARY_DIR}/emulated/${name}.cpp")
  file(CONFIGURE OUTPUT "${wrapper}" CONTENT "#include \"${file}\"\n")
  target_sources(${target} PRIVATE "${wrapper}")
endfunction()

add_library(pixbench_emulator OBJECT
  emulated_device.cpp runtime_api.cpp scheduler.cpp ../gpu_clocks.cpp)
add_emulated_source(pixbench_emulator ../cuda_device.cu)
target_link_libraries(pixbench_emulator PUBLIC pixbench_emulated_cuda Boost::context ${CMAKE_DL_LIBS})
