find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(valijson REQUIRED)
# The system's Python, for which the distribution packages Selenium.
find_program(PIXBENCH_SYSTEM_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH)
include(GoogleTest)

# It goes in a folder of its own, so that the driver does not take it for one of the real workers.
function(add_test_worker name)
  pixbench_add_worker(${name} ${ARGN})
  set_target_properties(pixbench-worker-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
  pixbench_optimise_lightly(pixbench-worker-${name})
endfunction()

function(add_python_test name label file)
  add_test(NAME ${name} COMMAND "${PIXBENCH_SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${file}")
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77
    ENVIRONMENT "PIXBENCH=$<TARGET_FILE:pixbench>;${ARGN}")
endfunction()

foreach(name workers/faulty_variants support/build_facts support/fake_clock)
  cmake_path(GET name FILENAME target)
  add_library(${target} OBJECT ${name}.cpp)
  target_link_libraries(${target} PRIVATE pixbench_internal)
  pixbench_optimise_lightly(${target})
endforeach()

add_test_worker(faulty LIBRARIES faulty_variants NO_TESTS)

if(TARGET pixbench::halide)
  add_test_worker(interleaved LIBRARIES faulty_variants NO_TESTS)
  pixbench_add_halide_variant(invert/halide/interleaved WORKER interleaved INTERLEAVED TYPES u8
    SOURCES workers/interleaved_generator.cpp GENERATOR invert IDEA "Planes side by side.")
  pixbench_add_halide_variant(invert/halide/unruly WORKER interleaved TYPES u8
    SOURCES workers/unruly_generator.cpp GENERATOR unruly IDEA "For a search to go wrong on.")
  add_test(NAME invert/halide/interleaved
    COMMAND pixbench check invert/halide/interleaved --worker $<TARGET_FILE:pixbench-worker-interleaved>)
  set_tests_properties(invert/halide/interleaved PROPERTIES LABELS halide)
endif()

add_test_worker(scripted SOURCES workers/scripted_build.cpp LIBRARIES fake_clock pixbench_internal NO_TESTS)
add_test_worker(shortcuts SOURCES workers/shortcut_build.cpp LIBRARIES fake_clock pixbench_internal NO_TESTS)
add_test_worker(references SOURCES workers/reference_build.cpp LIBRARIES pixbench_internal NO_TESTS)
add_test_worker(knobs SOURCES workers/knob_build.cpp LIBRARIES fake_clock pixbench_internal NO_TESTS)
foreach(target scripted_benchmarks scripted_benchmarks_aligned)
  add_executable(${target} workers/scripted_benchmarks.cpp)
  target_link_libraries(${target} PRIVATE pixbench_internal benchmark::benchmark)
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")
endforeach()
pixbench_align_code(scripted_benchmarks_aligned)
add_dependencies(scripted_benchmarks scripted_benchmarks_aligned)
add_subdirectory(calibration)

if(TARGET pixbench::cuda)
  # The flags that keep spills out of the build must be able to fail it.
  add_test(NAME cuda.spills_are_refused COMMAND "${CMAKE_CUDA_COMPILER}" -arch=sm_80 -maxrregcount=24
    ${pixbench_spill_flags} -Xptxas=--warning-as-error -cubin -o /dev/null "${CMAKE_CURRENT_SOURCE_DIR}/workers/spilling_kernel.cu")
  set_tests_properties(cuda.spills_are_refused PROPERTIES LABELS cuda PASS_REGULAR_EXPRESSION "error +: Registers are spilled")
endif()

function(add_test_program name label)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pixbench_internal GTest::gmock_main GTest::gmock)
  target_compile_options(${name} PRIVATE -O0)
  pixbench_batch_sources(${name})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label})
endfunction()

find_package(ZLIB REQUIRED)
file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp reference/*_test.cpp)
add_test_program(unit_tests unit ${unit_sources} ../reports/result_fields.cpp)
target_link_libraries(unit_tests
  PRIVATE build_facts pixbench::algorithms pixbench_serving pixbench_reports pixbench_engines rapidcheck ZLIB::ZLIB)
target_compile_definitions(unit_tests PRIVATE PIXBENCH_SOURCE="${PROJECT_SOURCE_DIR}")

# These link every device that can run without a GPU, and replace the clock.
add_test_program(clock_tests unit clock/call_checker_test.cpp clock/clock_check_test.cpp clock/devices_test.cpp
  clock/runner_test.cpp clock/sampling_test.cpp)
target_link_libraries(clock_tests PRIVATE build_facts fake_clock pixbench_measure pixbench_serving)
foreach(device pixbench_emulator pixbench::opencl)
  if(TARGET ${device})
    target_link_libraries(clock_tests PRIVATE ${device})
  endif()
endforeach()

# Proofs run through millions of inputs, so this one is optimised.
add_test_program(network_tests networks networks/networks_test.cpp)
target_link_libraries(network_tests PRIVATE median_networks)
target_compile_options(network_tests PRIVATE -O2)

find_package(OpenCV)
if(OpenCV_FOUND AND PIXBENCH_WITH_OPENCV)
  target_sources(unit_tests PRIVATE reference/against_opencv.cpp)
  target_link_libraries(unit_tests PRIVATE OpenCV::imgproc)
endif()

add_library(program_tests STATIC support/programs.cpp)
target_link_libraries(program_tests PUBLIC pixbench_cases pixbench_reports GTest::gmock PRIVATE pixbench_internal valijson)
target_compile_options(program_tests PRIVATE -O0)
target_compile_definitions(program_tests PUBLIC
  PIXBENCH_BIN="${PROJECT_BINARY_DIR}/bin" PIXBENCH_SOURCE="${PROJECT_SOURCE_DIR}"
  PIXBENCH_FAULTY_WORKER="$<TARGET_FILE:pixbench-worker-faulty>")
add_dependencies(program_tests programs pixbench-worker-faulty)

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_test_program(driver_tests driver ${driver_sources})
target_link_libraries(driver_tests PRIVATE program_tests pixbench_measure PkgConfig::GLIB PkgConfig::VIPS ZLIB::ZLIB)
target_compile_definitions(driver_tests PRIVATE PIXBENCH_CMAKE="${CMAKE_COMMAND}" PIXBENCH_CTEST="${CMAKE_CTEST_COMMAND}"
  PIXBENCH_SCRIPTED_BENCHMARKS="$<TARGET_FILE:scripted_benchmarks>"
  PIXBENCH_SCRIPTED_WORKER="$<TARGET_FILE:pixbench-worker-scripted>")
add_dependencies(driver_tests pixbench-worker-scripted scripted_benchmarks)
target_compile_definitions(driver_tests PRIVATE PIXBENCH_PYTHON="${PIXBENCH_SYSTEM_PYTHON}"
  PIXBENCH_REFERENCE_WORKER="$<TARGET_FILE:pixbench-worker-references>"
  PIXBENCH_KNOB_WORKER="$<TARGET_FILE:pixbench-worker-knobs>"
  PIXBENCH_SHORTCUT_WORKER="$<TARGET_FILE:pixbench-worker-shortcuts>")
add_dependencies(driver_tests pixbench-worker-knobs pixbench-worker-references pixbench-worker-shortcuts)

add_subdirectory(profiles)
target_compile_definitions(driver_tests PRIVATE PIXBENCH_PROFILED_PROGRAMS="${CMAKE_CURRENT_BINARY_DIR}/profiles")
add_dependencies(driver_tests profiled_programs)

# Tests that need an optional backend.
if(TARGET pixbench::halide)
  target_sources(driver_tests PRIVATE backends/generator_test.cpp backends/tune_test.cpp)
  add_subdirectory(generators)
  target_compile_definitions(driver_tests PRIVATE PIXBENCH_GENERATOR_WORKER="$<TARGET_FILE:pixbench-worker-generators>")
  add_dependencies(driver_tests pixbench-worker-generators)
  target_compile_definitions(driver_tests PRIVATE PIXBENCH_HALIDE_INCLUDE="${Halide_INCLUDE_DIR}"
    PIXBENCH_HALIDE_WORKER="$<TARGET_FILE:pixbench-worker-interleaved>")
  add_dependencies(driver_tests pixbench-worker-interleaved)
endif()
if(TARGET pixbench-worker-opencl)
  target_sources(driver_tests PRIVATE backends/stencil_test.cpp ../variants/stencil/opencl_source.cpp)
endif()
if(TARGET pixbench-worker-mpi)
  add_test_worker(faulty-jobs SOURCES workers/faulty_jobs.cpp LIBRARIES fake_clock pixbench::mpi pixbench_internal NO_TESTS)
  target_sources(driver_tests PRIVATE backends/jobs_test.cpp)
  target_compile_definitions(driver_tests PRIVATE PIXBENCH_FAULTY_JOBS="$<TARGET_FILE:pixbench-worker-faulty-jobs>")
  add_dependencies(driver_tests pixbench-worker-faulty-jobs)
endif()

# This worker reports a missing part as a partial build does. The property is put back for the others.
get_property(left_out GLOBAL PROPERTY pixbench_left_out)
block()
  set(CMAKE_MESSAGE_LOG_LEVEL NOTICE)
  _pixbench_leave_out_until_asked(median "scripts/run NAME")
endblock()
add_test_worker(partial LIBRARIES faulty_variants NO_TESTS)
set_property(GLOBAL PROPERTY pixbench_left_out "${left_out}")
target_compile_definitions(driver_tests PRIVATE PIXBENCH_PARTIAL_WORKER="$<TARGET_FILE:pixbench-worker-partial>")
add_dependencies(driver_tests pixbench-worker-partial)

add_subdirectory(fuzz)
add_subdirectory(manual)
add_subdirectory(python)
add_subdirectory(released)

add_test(NAME interface.keeps_the_release COMMAND "${PIXBENCH_SYSTEM_PYTHON}" -B
  "${CMAKE_CURRENT_SOURCE_DIR}/interface/surface.py" $<TARGET_FILE:pixbench> $<TARGET_FILE:pixbench-worker-cpu>)
set_tests_properties(interface.keeps_the_release PROPERTIES LABELS package)

# A sanitized library does not link into a user's plain build.
if(PIXBENCH_INSTALL AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  add_test_program(package_tests package package/build_test.cpp package/package_test.cpp)
  target_link_libraries(package_tests PRIVATE program_tests)
  target_compile_definitions(package_tests PRIVATE PIXBENCH_CMAKE="${CMAKE_COMMAND}"
    PIXBENCH_HALIDE_ROOT="$<$<TARGET_EXISTS:pixbench::halide>:${Halide_INCLUDE_DIR}/..>")
endif()

add_python_test(pages.in_chromium pages pages/pages_test.py "PIXBENCH_SCRIPTED_WORKER=$<TARGET_FILE:pixbench-worker-scripted>"
  "PIXBENCH_STAGES_WORKER=$<TARGET_FILE:pixbench-worker-stages-plain>")
add_python_test(benchmark.script unit benchmarks/benchmark_test.py "PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts")
add_python_test(ci.action_and_template package ci/ci_test.py "PIXBENCH_SCRIPTED_WORKER=$<TARGET_FILE:pixbench-worker-scripted>")
add_python_test(layout.is_as_documented package layout/layout_test.py)
add_python_test(scripts.needed_parts package scripts/needed_parts_test.py "PYTHONPATH=${PROJECT_SOURCE_DIR}/scripts")

if(TARGET pixbench_emulator)
  # No other test runs the example's kernel on a machine without a GPU.
  set(example "${PROJECT_SOURCE_DIR}/examples/halide_and_cuda")
  add_test_worker(example-emulated EMULATED SOURCES "${example}/blur_suite.cpp" "${example}/blur_kernel.cu")

  add_test_worker(faulty-kernels EMULATED SOURCES workers/faulty_kernels.cu LIBRARIES pixbench_internal NO_TESTS)
  add_test_worker(counted-kernels EMULATED SOURCES workers/counted_kernels.cu LIBRARIES pixbench::algorithms pixbench_internal NO_TESTS)
  add_library(management_library MODULE workers/management_library.cpp)
  set_target_properties(management_library PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1)
  target_compile_definitions(driver_tests PRIVATE PIXBENCH_MANAGEMENT_LIBRARY="$<TARGET_FILE_DIR:management_library>")
  target_sources(driver_tests PRIVATE backends/check_gpu_test.cpp backends/gpu_test.cpp backends/traffic_test.cpp)
  target_compile_definitions(driver_tests PRIVATE PIXBENCH_COUNTED_KERNELS="$<TARGET_FILE:pixbench-worker-counted-kernels>")
  target_compile_definitions(driver_tests PRIVATE PIXBENCH_FAULTY_KERNELS="$<TARGET_FILE:pixbench-worker-faulty-kernels>")
  add_dependencies(driver_tests management_library pixbench-worker-counted-kernels pixbench-worker-cuda-emulated pixbench-worker-faulty-kernels)
endif()
