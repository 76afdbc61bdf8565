# Linking pixbench::emulator makes <cuda_runtime.h> the emulator's. PixbenchEmulator.cmake compiles the kernels.
pixbench_registering_library(emulator emulated_device.cpp instrumentation.cpp launch_counter.cpp request_costs.cpp
  runtime_api.cpp scheduler.cpp warp_replay.cpp ../gpu_clocks.cpp)
_pixbench_add_emulated_source(pixbench_emulator_code ../cuda_device.cu)
target_include_directories(pixbench_emulator_code BEFORE PRIVATE include)
target_link_libraries(pixbench_emulator_code PRIVATE Boost::context fmt::fmt ${CMAKE_DL_LIBS})
# Unoptimised, it could call a kernel file's instrumented copy of an inline function.
target_compile_options(pixbench_emulator_code PRIVATE -O2 -Wno-deprecated-copy)

target_include_directories(pixbench_emulator SYSTEM BEFORE INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>" $<INSTALL_INTERFACE:include/pixbench/emulator>)
target_link_options(pixbench_emulator INTERFACE -fsanitize=alignment LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset)
