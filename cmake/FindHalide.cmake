# Finds Halide's release binaries: under Halide_ROOT, as a wheel in .venv or the active
# virtual environment, or in the usual places.
# Halide's own CMake package needs CMake 3.28, which Debian 12 lacks.
file(GLOB wheel_folders "${PROJECT_SOURCE_DIR}/.venv/lib/python*/site-packages/halide"
  "${CMAKE_SOURCE_DIR}/.venv/lib/python*/site-packages/halide" "$ENV{VIRTUAL_ENV}/lib/python*/site-packages/halide")
# `pixbench build` adds the place where its own build found Halide, as the last one to look in.
find_path(Halide_INCLUDE_DIR Halide.h HINTS ${wheel_folders} PATHS ${pixbench_usual_halide} PATH_SUFFIXES include)
find_library(Halide_LIBRARY Halide HINTS ${wheel_folders} PATHS ${pixbench_usual_halide} PATH_SUFFIXES lib lib64)

if(EXISTS "${Halide_INCLUDE_DIR}/HalideRuntime.h")
  file(STRINGS "${Halide_INCLUDE_DIR}/HalideRuntime.h" version_lines REGEX "define HALIDE_VERSION_")
  string(REGEX MATCHALL "[0-9]+" Halide_VERSION "${version_lines}")
  list(JOIN Halide_VERSION "." Halide_VERSION)
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Halide
  REQUIRED_VARS Halide_LIBRARY Halide_INCLUDE_DIR
  VERSION_VAR Halide_VERSION 
  REASON_FAILURE_MESSAGE "Set Halide_ROOT, or activate a virtual environment that has the wheel halide.")
