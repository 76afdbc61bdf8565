# What the Python package holds: the driver, the references, the Highway variants and the CMake package.

# pip shows this only if the build fails, most likely for want of one of these.
file(STRINGS "${PROJECT_SOURCE_DIR}/scripts/packages.txt" packages REGEX "^core ")
string(REGEX REPLACE "(^|;)core" "" packages "${packages}")
message(NOTICE "Building pixbench needs a C++20 compiler and some libraries. On Debian or Ubuntu:\n"
  "  sudo apt-get install${packages}")

foreach(part WITH_HALIDE WITH_OPENCV WITH_IPP WITH_VIPS WITH_CUDA WITH_NPP WITH_OPENCL WITH_MPI BUILD_TESTS BUILD_EMULATOR)
  set(PIXBENCH_${part} OFF)
endforeach()
find_package(hwy 1.0.3 CONFIG REQUIRED)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/pixbench" "$ORIGIN")
