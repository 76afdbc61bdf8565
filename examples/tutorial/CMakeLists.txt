cmake_minimum_required(VERSION 3.25)
project(tutorial CXX)
find_package(pixbench REQUIRED)
enable_testing()
pixbench_add_worker(tutorial
  SOURCES per_pixel.cpp strips.cpp tiles.cpp row_blur.cpp LIBRARIES pixbench::algorithms)
