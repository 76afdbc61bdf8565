cmake_minimum_required(VERSION 3.25)
project(halide_and_cuda CXX)

# CUDA must be enabled before pixbench is found.
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
endif()
find_package(pixbench REQUIRED)
enable_testing()

pixbench_add_worker(blur SOURCES blur_suite.cpp)

pixbench_add_halide_variant(blur/halide/breadth_first
  WORKER blur SOURCES blur_generator.cpp GENERATOR blur TYPES u16 PARAMS sliding=false
  IDEA "The horizontal pass is stored whole.")
pixbench_add_halide_variant(blur/halide/sliding_rows
  WORKER blur SOURCES blur_generator.cpp GENERATOR blur TYPES u16 PARAMS sliding=true LEAST_SIZE 32x32
  IDEA "Each strip keeps just three rows of the horizontal pass.")

if(TARGET pixbench::cuda)
  pixbench_add_worker(blur-cuda SOURCES blur_suite.cpp blur_kernel.cu LIBRARIES pixbench::cuda)
endif()
