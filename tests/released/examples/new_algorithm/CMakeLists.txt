cmake_minimum_required(VERSION 3.25)
project(new_algorithm CXX)
find_package(pixbench REQUIRED)
enable_testing()

# Your library, which knows nothing of pixbench.
add_library(imaging imaging.cpp)

pixbench_add_worker(crossfade SOURCES crossfade.cpp LIBRARIES imaging)
