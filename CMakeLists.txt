cmake_minimum_required(VERSION 3.25)
project(pixbench VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Checks, times and gates image-processing kernels")

option(PIXBENCH_WITH_HALIDE "Build the Halide variants, if Halide is found" ON)
option(PIXBENCH_WITH_HIGHWAY "Build the Highway variants, if Highway is found" ON)
option(PIXBENCH_WITH_OPENCV "Build the OpenCV variants, if OpenCV is found" ON)
option(PIXBENCH_WITH_IPP "Build the IPP variants, if scripts/setup ipp or IPP_ROOT provides IPP" ON)
option(PIXBENCH_WITH_VIPS "Build the libvips variants" ON)
option(PIXBENCH_WITH_CUDA "Build the CUDA variants, if the CUDA Toolkit is found" ON)
option(PIXBENCH_WITH_OPENCL "Build the OpenCL variants, if OpenCL is found" ON)
option(PIXBENCH_WITH_MPI "Build the MPI variants, if MPI and Highway are found" ON)
option(PIXBENCH_BUILD_VARIANTS "Build pixbench's own variants and workers" ${PROJECT_IS_TOP_LEVEL})
option(PIXBENCH_INSTALL "Add the rules for installing and for CPack" ${PROJECT_IS_TOP_LEVEL})
option(PIXBENCH_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PIXBENCH_BUILD_EMULATOR "With the tests, build the CUDA emulator, whose fibers ASan cannot follow" ON)
option(PIXBENCH_WORKERS_ONLY "Leave out the driver and its libraries, as for a cross build" OFF)
option(PIXBENCH_BATCH_SOURCES "Compile the harness's and the tests' files in batches" ON)

if(PIXBENCH_BUILD_TESTS)
  set(PIXBENCH_BUILD_VARIANTS ON)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# As in an installation, since the driver finds its parts from its own path.
set(layout "${PROJECT_BINARY_DIR}")
if(CMAKE_CONFIGURATION_TYPES)
  string(APPEND layout "/$<CONFIG>")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${layout}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${layout}/lib/pixbench")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# A bundle puts the shared libraries there. Unlike a RUNPATH, an RPATH also serves their own needs.
list(APPEND CMAKE_BUILD_RPATH "$ORIGIN/../lib")
add_link_options(LINKER:--disable-new-dtags)
list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

find_package(benchmark REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus 3 REQUIRED)
pkg_check_modules(RAPIDJSON REQUIRED IMPORTED_TARGET RapidJSON)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)
if(NOT PIXBENCH_WORKERS_ONLY)
  find_package(Mustache REQUIRED)
  pkg_check_modules(DW REQUIRED IMPORTED_TARGET libdw libelf)
  pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
  pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4>=4.5)
  pkg_check_modules(VIPS REQUIRED IMPORTED_TARGET vips-cpp>=8.12)
elseif(PIXBENCH_BUILD_TESTS OR PIXBENCH_INSTALL)
  message(FATAL_ERROR "With PIXBENCH_WORKERS_ONLY, turn PIXBENCH_BUILD_TESTS and PIXBENCH_INSTALL off: they need the driver")
endif()

# A target that users link as pixbench::NAME, from this tree or from an installation.
function(pixbench_public_library name)
  add_library(pixbench_${name} ${ARGN})
  add_library(pixbench::${name} ALIAS pixbench_${name})
  set_target_properties(pixbench_${name} PROPERTIES EXPORT_NAME ${name})
endfunction()

# For files that register things and that nothing calls, which a linker would otherwise drop.
# The sources are in the library pixbench_NAME_code.
function(pixbench_registering_library name)
  add_library(pixbench_${name}_code STATIC ${ARGN})
  set_target_properties(pixbench_${name}_code PROPERTIES EXPORT_NAME ${name}_code)
  target_link_libraries(pixbench_${name}_code PRIVATE $<BUILD_INTERFACE:pixbench_internal>
    $<BUILD_INTERFACE:pixbench_serving> $<INSTALL_INTERFACE:pixbench::worker>)
  pixbench_public_library(${name} INTERFACE)
  target_link_libraries(pixbench_${name} INTERFACE pixbench::api "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:pixbench_${name}_code>>")
endfunction()

pixbench_public_library(api INTERFACE)
target_include_directories(pixbench_api INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/harness/api>")
target_compile_features(pixbench_api INTERFACE cxx_std_20)

# Where code happens to lie can change its time by a third. Aligned, it moves by under 1%.
pixbench_public_library(aligned_code INTERFACE)
target_compile_options(pixbench_aligned_code INTERFACE
  "$<$<COMPILE_LANGUAGE:C,CXX>:-falign-functions=64;-falign-loops=64>")

# The settings of the project's own code.
add_library(pixbench_internal INTERFACE)
target_include_directories(pixbench_internal INTERFACE "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/tables")
target_link_libraries(pixbench_internal INTERFACE pixbench::api fmt::fmt)
target_compile_options(pixbench_internal INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wno-missing-field-initializers>"
  # GCC 12 warns wrongly about std::string's operator+ and about std::optional.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")

# Most of a file's compile time goes on the same libraries' templates, so a target's files are compiled
# together. Their private names must then differ. A file with options of its own stays out of the batch.
function(pixbench_batch_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${PIXBENCH_BATCH_SOURCES} UNITY_BUILD_BATCH_SIZE 32)
endfunction()

# Code that is not timed compiles much sooner when it is only lightly optimised.
function(pixbench_optimise_lightly target)
  target_compile_options(${target} PRIVATE "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-Og>")
endfunction()

# The files after HOT are timed, or loop over pixels, and so are fully optimised. The property
# `objects` lists all of the library's object files.
function(pixbench_internal_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HOT;LIBRARIES")
  add_library(${name} STATIC ${arg_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PUBLIC ${arg_LIBRARIES} PRIVATE $<BUILD_INTERFACE:pixbench_internal>)
  pixbench_optimise_lightly(${name})
  pixbench_batch_sources(${name})
  set_property(TARGET ${name} PROPERTY LINKER_LANGUAGE CXX)
  if(arg_UNPARSED_ARGUMENTS)
    set_property(TARGET ${name} PROPERTY objects $<TARGET_OBJECTS:${name}>)
  endif()
  if(arg_HOT)
    add_library(${name}_hot OBJECT ${arg_HOT})
    target_link_libraries(${name}_hot PRIVATE ${arg_LIBRARIES} pixbench_internal pixbench::aligned_code)
    pixbench_batch_sources(${name}_hot)
    target_sources(${name} PRIVATE $<TARGET_OBJECTS:${name}_hot>)
    set_property(TARGET ${name} APPEND PROPERTY objects $<TARGET_OBJECTS:${name}_hot>)
  endif()
endfunction()

# Copies the objects of internal libraries into an archive that can be installed without them.
function(pixbench_absorb archive)
  foreach(library IN LISTS ARGN)
    get_target_property(objects pixbench_${library} objects)
    target_sources(${archive} PRIVATE ${objects})
  endforeach()
endfunction()

include(PixbenchWorker)
include(PixbenchHalide)
include(PixbenchGenerator)
include(PixbenchBuild)
include(Parts)
include(InstructionSetHeaders)
_pixbench_write_instruction_set_headers("${PROJECT_BINARY_DIR}/tables/generated")
if(PIXBENCH_BUILD_TESTS)
  enable_testing()
endif()

add_subdirectory(datasets)
add_subdirectory(harness)
if(NOT PIXBENCH_WORKERS_ONLY)
  add_subdirectory(reports)
endif()

file(GLOB suite_sources CONFIGURE_DEPENDS suites/*.cpp)
file(GLOB reference_sources CONFIGURE_DEPENDS reference/*.cpp)
foreach(algorithm IN LISTS all_algorithms)
  if(NOT algorithm IN_LIST built_suites)
    list(FILTER suite_sources EXCLUDE REGEX "/${algorithm}\\.cpp$")
    list(FILTER reference_sources EXCLUDE REGEX "/${algorithm}(_oracle)?\\.cpp$")
  endif()
endforeach()
pixbench_registering_library(algorithms ${suite_sources} ${reference_sources})
target_link_libraries(pixbench_algorithms_code PRIVATE pixbench::aligned_code)
# Fusing a multiply with an add would change a reference's bins.
target_compile_options(pixbench_algorithms_code PRIVATE -ffp-contract=off)
set_source_files_properties(${suite_sources} PROPERTIES COMPILE_OPTIONS "$<$<CONFIG:Release>:-Og>")
# Users include <pixbench/suites/NAME.h>, as they do from an installation.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/include/pixbench")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/suites" "${PROJECT_BINARY_DIR}/include/pixbench/suites" SYMBOLIC)
target_include_directories(pixbench_algorithms INTERFACE "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>")
set_target_properties(pixbench_algorithms PROPERTIES names "${all_algorithms}" EXPORT_PROPERTIES names)

include(Backends)
if(PIXBENCH_BUILD_TESTS AND PIXBENCH_BUILD_EMULATOR)
  find_package(Boost CONFIG REQUIRED COMPONENTS context)
  add_subdirectory(harness/backends/cuda/emulator)
endif()
if(PIXBENCH_BUILD_VARIANTS)
  add_subdirectory(variants)
endif()
if(PIXBENCH_INSTALL)
  include(Packaging)
endif()
if(PIXBENCH_BUILD_TESTS)
  add_subdirectory(tests)
endif()
