# Finds an optional backend's package, or records why it is left out.
macro(find_backend backend package)
  string(TOUPPER "PIXBENCH_WITH_${backend}" switch)
  if(${switch})
    find_package(${package} ${ARGN})
    if(NOT ${package}_FOUND)
      string(JOIN " " wanted ${package} ${ARGN})
      pixbench_leave_out(${backend} "${wanted} was not found")
    endif()
  else()
    pixbench_leave_out(${backend} "${switch} is off")
  endif()
endmacro()

find_backend(halide Halide 21)
find_backend(opencv OpenCV)

# Adds a variant's file to a worker, unless that worker is left out.
function(add_variant worker file)
  if(TARGET pixbench-worker-${worker})
    target_sources(pixbench-worker-${worker} PRIVATE ${file})
  endif()
endfunction()

# Everything that `pixbench run` needs, without the tests.
add_custom_target(programs DEPENDS pixbench)
function(add_own_worker name)
  pixbench_add_worker(${name} LIBRARIES pixbench::algorithms pixbench_internal ${ARGN})
  add_dependencies(programs pixbench-worker-${name})
endfunction()

add_own_worker(cpu)
# OpenCV has a worker of its own, since its shared libraries are slow to load.
if(OpenCV_FOUND)
  add_own_worker(opencv OpenCV::imgproc)
else()
  file(REMOVE "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/pixbench-worker-opencv")
endif()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
