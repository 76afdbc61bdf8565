# The libraries that let a worker run CUDA kernels and Halide pipelines. Each exists only if what it
# needs is found, and is built only for a worker that links it or for an installation.

set(backends "${PROJECT_SOURCE_DIR}/harness/backends")
set(generator "${PROJECT_SOURCE_DIR}/harness/generator")
set(backend_libraries "")
include("${CMAKE_CURRENT_LIST_DIR}/CudaArchitectures.cmake")

# A project that includes pixbench enables CUDA itself, since only then can it compile kernels.
if(PIXBENCH_WITH_CUDA AND PIXBENCH_BUILD_VARIANTS)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    set(CMAKE_CUDA_ARCHITECTURES OFF CACHE STRING "CUDA architectures; OFF gives each major one from sm_75 on")
    enable_language(CUDA)
  else()
    # So that a toolkit installed later is found.
    unset(CMAKE_CUDA_COMPILER CACHE)
  endif()
endif()

if(PIXBENCH_WITH_CUDA AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  set(CMAKE_CUDA_STANDARD 20)
  _pixbench_choose_cuda_code(pixbench_cuda_code_flags pixbench_newer_cuda_code_flags)
  find_package(CUDAToolkit REQUIRED)
  pixbench_registering_library(cuda
    ${backends}/cuda/cuda_device.cu ${backends}/cuda/gpu_clocks.cpp ${backends}/cuda/registration.cpp)
  target_link_libraries(pixbench_cuda_code PRIVATE CUDA::cudart_static fmt::fmt ${CMAKE_DL_LIBS})
  target_link_libraries(pixbench_cuda INTERFACE CUDA::cudart_static)
  # Diagnostic 554 is about a conversion in view.h that its constraint already rules out.
  set(flags "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;-diag-suppress=554;-lineinfo>")
  target_compile_options(pixbench_cuda INTERFACE "${flags}")
  target_compile_options(pixbench_cuda_code PRIVATE "${flags}")
  target_compile_options(pixbench_cuda_code PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${pixbench_cuda_code_flags}>")
  list(APPEND backend_libraries pixbench_cuda_code)

  # A kernel that spills, or keeps an array in local memory, has lost what it was tuned for.
  set(pixbench_spill_flags -Xptxas=--warn-on-spills,--warn-on-local-memory-usage)
  if(CMAKE_COMPILE_WARNING_AS_ERROR)
    list(APPEND pixbench_spill_flags -Xptxas=--warning-as-error)
  endif()
endif()

if(PIXBENCH_WITH_OPENCL)
  find_package(OpenCL)
endif()
if(PIXBENCH_WITH_OPENCL AND OpenCL_FOUND)
  pixbench_registering_library(opencl ${backends}/opencl/opencl_build.cpp ${backends}/opencl/opencl_device.cpp)
  pixbench_optimise_lightly(pixbench_opencl_code)
  pixbench_batch_sources(pixbench_opencl_code)
  target_link_libraries(pixbench_opencl_code PRIVATE OpenCL::OpenCL)
  target_link_libraries(pixbench_opencl INTERFACE OpenCL::OpenCL)
  list(APPEND backend_libraries pixbench_opencl_code)
endif()

if(PIXBENCH_WITH_MPI AND PIXBENCH_BUILD_VARIANTS AND NOT CMAKE_CROSSCOMPILING)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI 3 COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND AND PIXBENCH_WITH_MPI AND PIXBENCH_BUILD_VARIANTS)
  file(GLOB sources CONFIGURE_DEPENDS ${backends}/mpi/*.cpp)
  pixbench_registering_library(mpi ${sources})
  target_link_libraries(pixbench_mpi_code PRIVATE MPI::MPI_CXX)
  target_compile_options(pixbench_mpi_code PRIVATE "$<$<CONFIG:Release>:-O1>")
  pixbench_batch_sources(pixbench_mpi_code)
  target_link_libraries(pixbench_mpi INTERFACE MPI::MPI_CXX)
endif()

if(PIXBENCH_WITH_HALIDE)
  _pixbench_find_halide(21 QUIET)
endif()

if(TARGET pixbench_halide_generator)
  # One runtime serves all schedules. It suits the generators of its own major version.
  _pixbench_halide_targets()

  # The `main` of every generator. It holds no more of the harness than it needs, since a change to
  # it compiles every pipeline again.
  file(GLOB sources CONFIGURE_DEPENDS ${generator}/*.cpp)
  pixbench_public_library(generator STATIC EXCLUDE_FROM_ALL ${sources})
  pixbench_absorb(pixbench_generator schedules base)
  target_link_libraries(pixbench_generator PRIVATE fmt::fmt PkgConfig::XXHASH $<BUILD_INTERFACE:pixbench_base>
    $<BUILD_INTERFACE:pixbench_halide_headers> $<BUILD_INTERFACE:pixbench_internal>)
  target_compile_options(pixbench_generator PRIVATE -O0 -g0)
  pixbench_batch_sources(pixbench_generator)

  set(folder "${PROJECT_BINARY_DIR}/halide")
  file(CONFIGURE OUTPUT "${folder}/no_generator.cpp" CONTENT "")
  _pixbench_add_generator(pixbench_halide_tool SOURCES "${folder}/no_generator.cpp")
  add_custom_command(OUTPUT "${folder}/halide_runtime.o"
    COMMAND ${halide_aligned} $<TARGET_FILE:pixbench_halide_tool> -r halide_runtime -e object -o "${folder}"
            target=${isa_baseline_HALIDE}-cuda-opencl
    DEPENDS pixbench_halide_tool VERBATIM)

  file(GLOB sources CONFIGURE_DEPENDS ${backends}/halide/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_link\\.cpp$")
  pixbench_public_library(halide STATIC ${sources} "${folder}/halide_runtime.o")
  target_compile_options(pixbench_halide PRIVATE "$<$<CONFIG:Release>:-O1>")
  pixbench_batch_sources(pixbench_halide)
  target_link_libraries(pixbench_halide PUBLIC pixbench::api
    PRIVATE pixbench::worker pixbench::aligned_code fmt::fmt tomlplusplus::tomlplusplus
            ${CMAKE_DL_LIBS} $<BUILD_INTERFACE:pixbench_halide_headers> $<BUILD_INTERFACE:pixbench_internal>)
  # The pipelines that `tune` offers a worker use its runtime.
  target_link_options(pixbench_halide INTERFACE "LINKER:--export-dynamic-symbol=halide_*")
  get_target_property(version pixbench_halide_generator halide_version)
  set_target_properties(pixbench_halide PROPERTIES halide_version ${version} EXPORT_PROPERTIES halide_version)
  list(APPEND backend_libraries pixbench_halide pixbench_halide_tool)

  function(add_halide_link device library)
    pixbench_registering_library(halide_${device} ${backends}/halide/${device}_link.cpp)
    target_link_libraries(pixbench_halide_${device}_code PRIVATE $<BUILD_INTERFACE:pixbench_halide_headers> pixbench::halide)
    target_link_libraries(pixbench_halide_${device} INTERFACE pixbench::halide ${library})
    set(backend_libraries ${backend_libraries} pixbench_halide_${device}_code PARENT_SCOPE)
  endfunction()
  if(TARGET pixbench::cuda)
    add_halide_link(cuda pixbench::cuda)
  endif()
  if(TARGET pixbench::opencl)
    add_halide_link(opencl pixbench::opencl)
    target_link_libraries(pixbench_halide_opencl_code PRIVATE OpenCL::OpenCL)
  endif()
endif()

# The worker that Python loads. It shows no symbol but its entry, so it cannot clash with a user's libraries.
if(NOT PIXBENCH_WORKERS_ONLY)
  file(GLOB sources CONFIGURE_DEPENDS ${backends}/python/*.cpp)
  add_library(pixbench-python MODULE ${sources})
  target_link_libraries(pixbench-python PRIVATE pixbench::algorithms pixbench_serving pixbench_internal)
  target_compile_options(pixbench-python PRIVATE "$<$<CONFIG:Release>:-O1>")
  target_link_options(pixbench-python PRIVATE LINKER:--exclude-libs,ALL $<$<CONFIG:Release>:LINKER:--no-undefined>)
  set_target_properties(pixbench-python PROPERTIES CXX_VISIBILITY_PRESET hidden BUILD_RPATH "$ORIGIN/..")
  pixbench_batch_sources(pixbench-python)
  if(NOT PIXBENCH_FOR_WHEEL)
    add_custom_command(TARGET pixbench-python POST_BUILD
      COMMAND "${CMAKE_COMMAND}" -E make_directory "${layout}/lib/pixbench/python"
      COMMAND "${CMAKE_COMMAND}" -E create_symlink "${PROJECT_SOURCE_DIR}/python/pixbench" "${layout}/${python_package}" VERBATIM)
  endif()
  add_dependencies(pixbench pixbench-python)
endif()

# `pixbench build` uses the tools of this build for as long as they are there.
if(TARGET pixbench_engines)
  set(lasting_cmake "$<$<NOT:$<BOOL:${PIXBENCH_FOR_WHEEL}>>:${CMAKE_COMMAND}>")
  get_filename_component(halide_folder "${Halide_INCLUDE_DIR}" DIRECTORY)
  set_property(SOURCE harness/engines/build/build_engine.cpp TARGET_DIRECTORY pixbench_engines PROPERTY COMPILE_DEFINITIONS
    PIXBENCH_CMAKE_COMMAND="${lasting_cmake}" PIXBENCH_HALIDE_FOLDER="${halide_folder}")
endif()

if(NOT PIXBENCH_INSTALL)
  set_target_properties(pixbench_algorithms_code ${backend_libraries} PROPERTIES EXCLUDE_FROM_ALL TRUE)
endif()
