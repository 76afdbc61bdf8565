# The builds that scripts/calibrate gates: a base, and candidates with the same kernels behind more
# and more unrelated code. Each is compiled by itself, into a folder whose name has another length.
add_custom_target(calibration)
add_dependencies(calibration pixbench)

function(add_calibration_build folder unrelated_variants)
  pixbench_add_worker(${folder} SOURCES worker.cpp LIBRARIES pixbench_internal NO_TESTS)
  set(target pixbench-worker-${folder})
  target_compile_definitions(${target} PRIVATE PIXBENCH_UNRELATED_VARIANTS=${unrelated_variants})
  set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL TRUE
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
  add_dependencies(calibration ${target})

  # Google Benchmark programs, with their code aligned and as the compiler happens to place it.
  foreach(kind aligned unaligned)
    set(target benchmarks-${kind}-${folder})
    add_executable(${target} EXCLUDE_FROM_ALL benchmarks.cpp)
    target_link_libraries(${target} PRIVATE pixbench_internal benchmark::benchmark)
    target_compile_definitions(${target} PRIVATE PIXBENCH_UNRELATED_VARIANTS=${unrelated_variants})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${folder}")
    add_dependencies(calibration ${target})
  endforeach()
  pixbench_align_code(benchmarks-aligned-${folder})
endfunction()

add_calibration_build(base 0)
add_calibration_build(candidate-a 1)
add_calibration_build(candidate-with-more 6)
add_calibration_build(candidate-with-far-more-unrelated-code 23)

add_test(NAME calibration.figures COMMAND "${PIXBENCH_SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/figures_test.py")
set_tests_properties(calibration.figures PROPERTIES LABELS unit ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts")
