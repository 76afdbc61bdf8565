# Finds the static libraries of Intel's Integrated Performance Primitives. IPP has a proprietary
# licence, so it is looked for only where `scripts/setup ipp` puts it, and under IPP_ROOT.
set(places ${IPP_ROOT} $ENV{IPP_ROOT} "${PROJECT_SOURCE_DIR}/.venv")
find_path(IPP_INCLUDE_DIR ipp.h PATHS ${places} PATH_SUFFIXES include NO_DEFAULT_PATH)
set(libraries "")
set(variables "")
# Each library needs only those after it.
foreach(name ippcv ippi ipps ippvm ippcore)
  if(NOT EXISTS "${IPP_${name}_LIBRARY}")
    unset(IPP_${name}_LIBRARY CACHE)
  endif()
  find_library(IPP_${name}_LIBRARY lib${name}.a PATHS ${places} PATH_SUFFIXES lib NO_DEFAULT_PATH)
  list(APPEND libraries "${IPP_${name}_LIBRARY}")
  list(APPEND variables IPP_${name}_LIBRARY)
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(IPP REQUIRED_VARS IPP_INCLUDE_DIR ${variables})

if(IPP_FOUND AND NOT TARGET IPP::imaging)
  add_library(IPP::imaging INTERFACE IMPORTED)
  target_include_directories(IPP::imaging INTERFACE "${IPP_INCLUDE_DIR}")
  target_link_libraries(IPP::imaging INTERFACE ${libraries})
endif()
