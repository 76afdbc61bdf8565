# If the CUDA Toolkit is there, makes pixbench::cuda, for whatever compiles kernels, and
# pixbench_cuda_device, which lets a worker run them.

if(NOT PIXBENCH_WITH_CUDA)
  pixbench_leave_out(cuda "PIXBENCH_WITH_CUDA is off")
  return()
endif()
include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  # So that a toolkit installed later is found.
  unset(CMAKE_CUDA_COMPILER CACHE)
  pixbench_leave_out(cuda "the CUDA Toolkit was not found")
  return()
endif()

# Newer cards compile the PTX when they first load it.
set(CMAKE_CUDA_ARCHITECTURES 80 90-real CACHE STRING "CUDA architectures")
enable_language(CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  pixbench_leave_out(cuda "C++20 needs the CUDA Toolkit 12 or later")
  return()
endif()
set(CMAKE_CUDA_STANDARD 20)
# CMake 3.25.1, which Debian 12 has, does not know this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
find_package(CUDAToolkit REQUIRED)

# A kernel that spills, or keeps an array in local memory, has lost what it was tuned for.
set(pixbench_spill_flags -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)

add_library(pixbench_cuda INTERFACE)
add_library(pixbench::cuda ALIAS pixbench_cuda)
target_link_libraries(pixbench_cuda INTERFACE pixbench::api CUDA::cudart_static)
# Diagnostic 554 is about a conversion in view.h that its constraint already rules out.
target_compile_options(pixbench_cuda INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-diag-suppress=554;-lineinfo;${pixbench_spill_flags}>")
if(CMAKE_COMPILE_WARNING_AS_ERROR)
  target_compile_options(pixbench_cuda INTERFACE "$<$<COMPILE_LANGUAGE:CUDA>:-Xptxas=--warning-as-error>")
endif()

add_library(pixbench_cuda_device OBJECT
  harness/devices/card_clocks.cpp harness/devices/cuda_cards.cu harness/devices/cuda_device.cu)
target_link_libraries(pixbench_cuda_device PRIVATE pixbench::cuda pixbench_internal ${CMAKE_DL_LIBS})
