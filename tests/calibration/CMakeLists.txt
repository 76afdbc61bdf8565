# The builds that scripts/calibrate gates. Each links the CPU worker's own object files again, so no
# variant is compiled twice. They differ in their unrelated code, link order and folder name.
set(PIXBENCH_CALIBRATION_BENCHMARK "" CACHE PATH
  "The prefix of another Google Benchmark for scripts/calibrate --gbench")

add_library(calibration_benchmark_library INTERFACE)
if(PIXBENCH_CALIBRATION_BENCHMARK)
  # Its CMake package cannot be loaded, because the project's own copy has the same target names.
  find_library(other_benchmark benchmark PATHS "${PIXBENCH_CALIBRATION_BENCHMARK}"
    PATH_SUFFIXES lib lib64 NO_DEFAULT_PATH NO_CACHE REQUIRED)
  target_include_directories(calibration_benchmark_library SYSTEM INTERFACE "${PIXBENCH_CALIBRATION_BENCHMARK}/include")
  target_link_libraries(calibration_benchmark_library INTERFACE "${other_benchmark}")
  # This drops the project's copy, which the worker's library names but these programs do not call.
  target_link_options(calibration_benchmark_library INTERFACE LINKER:--as-needed)
else()
  target_link_libraries(calibration_benchmark_library INTERFACE benchmark::benchmark)
endif()

function(add_calibration_objects name source)
  add_library(calibration_${name} OBJECT EXCLUDE_FROM_ALL ${source})
  target_link_libraries(calibration_${name} PRIVATE pixbench_internal pixbench::aligned_code ${ARGN})
endfunction()
add_calibration_objects(slowdown slowdown.cpp)
add_calibration_objects(worker_main worker_main.cpp)
add_calibration_objects(benchmark_main benchmark_main.cpp calibration_benchmark_library pixbench_serving)

add_custom_target(calibration)
add_dependencies(calibration pixbench)

# The arguments after `unrelated_functions` are REVERSED, for the opposite order of the libraries,
# and SORTED, to have the linker order the templates' instances by name.
function(add_calibration_build folder unrelated_functions)
  cmake_parse_arguments(PARSE_ARGV 2 arg "REVERSED;SORTED" "" "")
  add_calibration_objects(unrelated_${folder} unrelated.cpp)
  target_compile_definitions(calibration_unrelated_${folder} PRIVATE PIXBENCH_UNRELATED_FUNCTIONS=${unrelated_functions})
  get_target_property(libraries pixbench-worker-cpu LINK_LIBRARIES)
  # CMake brackets the libraries that other folders added, and those marks must not be reordered.
  list(FILTER libraries EXCLUDE REGEX "^::@")
  if(arg_REVERSED)
    list(REVERSE libraries)
  endif()

  foreach(kind worker benchmark)
    set(target calibration_${kind}_${folder})
    add_executable(${target} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:calibration_unrelated_${folder}>
      $<TARGET_OBJECTS:pixbench-worker-cpu> $<TARGET_OBJECTS:calibration_slowdown> $<TARGET_OBJECTS:calibration_${kind}_main>)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/builds/${folder}")
    if(kind STREQUAL "worker")
      set_target_properties(${target} PROPERTIES OUTPUT_NAME pixbench-worker-cpu)
      target_link_options(${target} PRIVATE LINKER:--wrap=main)
    else()
      set_target_properties(${target} PROPERTIES OUTPUT_NAME benchmarks)
      target_link_libraries(${target} PRIVATE calibration_benchmark_library)
    endif()
    target_link_libraries(${target} PRIVATE ${libraries})
    if(arg_SORTED)
      target_link_options(${target} PRIVATE LINKER:--sort-section=name)
    endif()
    add_dependencies(${target} pixbench-worker-cpu)
    add_dependencies(calibration ${target})
  endforeach()
endfunction()

add_calibration_build(plain 0)
add_calibration_build(reversed 7 REVERSED)
add_calibration_build(sorted-by-name 23 SORTED)
add_calibration_build(reversed-and-sorted-by-name 58 REVERSED SORTED)

add_python_test(calibration.script unit calibrate_test.py "PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts")
