# Records why an optional backend is left out, if its target is missing.
function(explain_backend backend target reason)
  string(TOUPPER "PIXBENCH_WITH_${backend}" switch)
  if(NOT ${switch})
    pixbench_leave_out(${backend} "${switch} is off")
  elseif(NOT TARGET ${target})
    pixbench_leave_out(${backend} "${reason}")
  endif()
endfunction()

if(PIXBENCH_WITH_OPENCV)
  find_package(OpenCV)
endif()
if(PIXBENCH_WITH_HIGHWAY)
  find_package(hwy 1.0.3 CONFIG QUIET)
endif()
explain_backend(highway hwy::hwy "Highway 1.0.3 or later was not found")
explain_backend(opencv OpenCV::imgproc "OpenCV was not found")
explain_backend(cuda pixbench::cuda "the CUDA Toolkit 12 or later was not found")
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  explain_backend(halide pixbench::halide "Halide 21 was not found")
else()
  explain_backend(halide pixbench::halide "Halide 21 has no wheel for ${CMAKE_SYSTEM_PROCESSOR}; build it, and set Halide_ROOT")
endif()
explain_backend(opencl OpenCL::OpenCL "OpenCL was not found")
if(TARGET hwy::hwy)
  explain_backend(mpi pixbench::mpi "MPI was not found")
else()
  pixbench_leave_out(mpi "Highway is left out")
endif()
if(NOT TARGET pixbench::halide)
  pixbench_leave_out(halide-cuda "Halide is left out")
  pixbench_leave_out(halide-opencl "Halide is left out")
elseif(NOT TARGET pixbench::halide_opencl)
  pixbench_leave_out(halide-opencl "OpenCL is left out")
endif()

# Adds a variant's file to a worker, unless that worker is left out.
function(add_variant worker file)
  if(TARGET pixbench-worker-${worker})
    target_sources(pixbench-worker-${worker} PRIVATE ${file})
  endif()
endfunction()

# Everything that `pixbench run` needs, without the tests.
add_custom_target(workers)
add_custom_target(programs)
add_dependencies(programs workers)
if(TARGET pixbench)
  add_dependencies(programs pixbench)
endif()
if(PIXBENCH_WORKERS_ONLY)
  set(no_tests NO_TESTS)
endif()
function(add_own_worker name)
  pixbench_add_worker(${name} LIBRARIES pixbench::algorithms pixbench_internal ${ARGN} ${no_tests})
  add_dependencies(workers pixbench-worker-${name})
  if(PIXBENCH_INSTALL)
    install(TARGETS pixbench-worker-${name} DESTINATION bin)
  endif()
endfunction()

# The driver uses whatever workers lie beside it, so one from an earlier configuration must go.
function(remove_stale_workers)
  foreach(name IN LISTS ARGN)
    if(NOT TARGET pixbench-worker-${name})
      file(REMOVE "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/pixbench-worker-${name}")
    endif()
  endforeach()
endfunction()

# Each library that is slow to load, or may be missing at run time, has a worker of its own.
add_own_worker(cpu)
if(OpenCV_FOUND)
  add_own_worker(opencv OpenCV::imgproc)
endif()
if(TARGET pixbench::cuda)
  add_own_worker(cuda pixbench::cuda pixbench_no_spills)
endif()
if(TARGET pixbench::opencl)
  add_own_worker(opencl pixbench::opencl)
endif()
if(TARGET pixbench::mpi AND TARGET hwy::hwy)
  add_own_worker(mpi pixbench::mpi)
endif()
if(TARGET pixbench_emulator)
  pixbench_add_worker(cuda-emulated LIBRARIES pixbench::algorithms pixbench_emulator)
  # GCC 12 merges equal instances of the median's networks, and then warns of the wrong one's bounds.
  target_compile_options(pixbench-worker-cuda-emulated PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-ipa-icf>)
endif()
remove_stale_workers(opencv cuda opencl mpi cuda-emulated)

if(TARGET hwy::hwy)
  add_library(pixbench_highway INTERFACE)
  target_link_libraries(pixbench_highway INTERFACE hwy::hwy Boost::headers)
  target_compile_definitions(pixbench_highway INTERFACE PIXBENCH_HIGHWAY_VERSION="${hwy_VERSION}")
  target_link_libraries(pixbench-worker-cpu PRIVATE pixbench_highway)
endif()

function(add_highway_variant file)
  if(TARGET hwy::hwy)
    add_variant(cpu ${file})
    # A fused multiply and add can change a bin, so kernels say where they want one.
    set_source_files_properties(${file} TARGET_DIRECTORY pixbench-worker-cpu PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
  endif()
endfunction()

# The workers may include `name`, which the program writes to the path that it is given.
set(generated "${PROJECT_BINARY_DIR}/generated")
add_custom_target(generated_headers)
foreach(worker cpu cuda cuda-emulated)
  if(TARGET pixbench-worker-${worker})
    add_dependencies(pixbench-worker-${worker} generated_headers)
    target_include_directories(pixbench-worker-${worker} SYSTEM PRIVATE "${generated}")
  endif()
endforeach()
function(add_generated_header name program)
  # Left untouched if it is the same, so that the kernels are not compiled again.
  add_custom_command(OUTPUT "${generated}/${name}.new" BYPRODUCTS "${generated}/${name}"
    COMMAND ${program} "${generated}/${name}.new"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${generated}/${name}.new" "${generated}/${name}"
    DEPENDS ${program} VERBATIM)
  add_custom_target(${program}_output DEPENDS "${generated}/${name}.new")
  add_dependencies(generated_headers ${program}_output)
endfunction()
file(MAKE_DIRECTORY "${generated}")

# Compiles a .cu file for cards with nvcc, and for the emulator with the host compiler.
function(add_cuda_variant file)
  add_variant(cuda ${file})
  if(TARGET pixbench-worker-cuda-emulated)
    add_emulated_source(pixbench-worker-cuda-emulated ${file})
  endif()
endfunction()

function(add_halide_variant name)
  if(TARGET pixbench::halide)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "IDEA" "")
    pixbench_add_halide_variant(${name} WORKER cpu IDEA "${arg_IDEA}" ${arg_UNPARSED_ARGUMENTS})
  endif()
endfunction()

set(PIXBENCH_ADAMS_BEAM 1 CACHE STRING "The beam of the Adams2019 variants; its authors' 32 takes many minutes to build")
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(PIXBENCH_AUTOSCHEDULER_CORES ${cores} CACHE STRING "The cores that the autoschedulers plan for")

# What Halide's autoschedulers make of an algorithm. The arguments name its generator. Their tiles may
# be as large as its estimates of the image.
function(add_autoscheduled_variants algorithm)
  set(parallelism parallelism=${PIXBENCH_AUTOSCHEDULER_CORES})
  add_halide_variant(${algorithm}/halide/mullapudi2016 ROLE baseline LEAST_SIZE 1920x1080 ${ARGN}
    AUTOSCHEDULER Mullapudi2016 ${parallelism}
    IDEA "Halide's Mullapudi2016 autoscheduler, which groups stages into overlapping tiles by a cost model.")
  add_halide_variant(${algorithm}/halide/adams2019 ROLE baseline LEAST_SIZE 1920x1080 ${ARGN}
    AUTOSCHEDULER Adams2019 ${parallelism} beam_size=${PIXBENCH_ADAMS_BEAM} random_dropout_seed=1
    IDEA "Halide's Adams2019 autoscheduler, a learnt cost model, with a beam of ${PIXBENCH_ADAMS_BEAM}.")
endfunction()

# Compiles the schedule in halide_gpu_SCHEDULE.cpp for CUDA and for OpenCL.
function(add_halide_gpu_variant algorithm schedule)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "IDEA" "")
  foreach(device cuda opencl)
    if(TARGET pixbench::halide_${device})
      pixbench_add_halide_variant(${algorithm}/halide-${device}/${schedule} WORKER ${device} IDEA "${arg_IDEA}"
        DEVICE ${device} SOURCES halide_gpu_${schedule}.cpp GENERATOR ${algorithm} ${arg_UNPARSED_ARGUMENTS})
    endif()
  endforeach()
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
