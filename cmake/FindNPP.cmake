# Finds NVIDIA Performance Primitives, under NPP_ROOT or in the CUDA Toolkit.
set(places "${CUDAToolkit_TARGET_DIR}" "${CUDAToolkit_LIBRARY_ROOT}")
find_path(NPP_INCLUDE_DIR npp.h HINTS ${places} PATH_SUFFIXES include)
set(libraries "")
set(variables "")
foreach(name nppif nppidei nppist nppc)
  # NVIDIA's wheel has only the names with a version.
  find_library(NPP_${name}_LIBRARY NAMES ${name} lib${name}.so.${CUDAToolkit_VERSION_MAJOR} HINTS ${places} PATH_SUFFIXES lib lib64)
  list(APPEND libraries "${NPP_${name}_LIBRARY}")
  list(APPEND variables NPP_${name}_LIBRARY)
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(NPP REQUIRED_VARS NPP_INCLUDE_DIR ${variables})

if(NPP_FOUND AND NOT TARGET NPP::imaging)
  add_library(NPP::imaging INTERFACE IMPORTED)
  target_include_directories(NPP::imaging INTERFACE "${NPP_INCLUDE_DIR}")
  target_link_libraries(NPP::imaging INTERFACE ${libraries})
endif()
