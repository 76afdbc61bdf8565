# Finds OpenCV's core and imgproc. Debian ships OpenCV's own CMake package only with all of its
# modules, which take a gigabyte. OpenCV_ROOT names another installation.
# The paths are not cached, so that a new OpenCV_ROOT takes effect in an existing build.
find_path(OpenCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4 NO_CACHE)
find_library(OpenCV_CORE_LIBRARY opencv_core NO_CACHE)
find_library(OpenCV_IMGPROC_LIBRARY opencv_imgproc NO_CACHE)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OpenCV
  REQUIRED_VARS OpenCV_IMGPROC_LIBRARY OpenCV_CORE_LIBRARY OpenCV_INCLUDE_DIR)

if(OpenCV_FOUND AND NOT TARGET OpenCV::imgproc)
  add_library(OpenCV::imgproc INTERFACE IMPORTED)
  target_include_directories(OpenCV::imgproc INTERFACE "${OpenCV_INCLUDE_DIR}")
  target_link_libraries(OpenCV::imgproc INTERFACE "${OpenCV_IMGPROC_LIBRARY}" "${OpenCV_CORE_LIBRARY}")
  # A conda environment's OpenCV needs the newer C++ library that lies beside it.
  cmake_path(REPLACE_FILENAME OpenCV_CORE_LIBRARY libstdc++.so OUTPUT_VARIABLE own_runtime)
  if(EXISTS "${own_runtime}")
    target_link_libraries(OpenCV::imgproc INTERFACE "${own_runtime}")
  endif()
endif()
