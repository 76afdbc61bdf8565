set(PIXBENCH_GATE_BASE "" CACHE PATH "A build with workers, against which `ctest -L perf` gates this one")
set(PIXBENCH_GATE_FLAGS "" CACHE STRING "Further arguments of that gate, as a list")

# CMake 3.25.1, which Debian 12 has, does not know nvcc's flag for the standard of the headers.
if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
endif()

# Has CTest read a script whose generator expressions may differ between configurations.
function(_pixbench_add_test_script stem content)
  get_property(has_several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(has_several)
    file(GENERATE OUTPUT "${stem}-$<CONFIG>.cmake" CONTENT "${content}")
    set(content "include(\"${stem}-\${CTEST_CONFIGURATION_TYPE}.cmake\")\n")
  endif()
  file(GENERATE OUTPUT "${stem}.cmake" CONTENT "${content}")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()

function(_pixbench_write_build_facts name folder build_type)
  string(TOUPPER "${build_type}" config)
  string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}" flags)
  set(optimised false)
  if(flags MATCHES "-O(2|3|fast)" AND NOT flags MATCHES "-fsanitize")
    set(optimised true)
  endif()
  get_property(left_out GLOBAL PROPERTY pixbench_left_out)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/build_facts.cpp.in" "${folder}/build_facts_${build_type}.cpp" @ONLY)
endfunction()

# One test gates all workers, so that false alarms are controlled across all of their cases.
function(_pixbench_add_to_gate_test worker)
  if(NOT TARGET pixbench_gate_test)
    add_library(pixbench_gate_test INTERFACE)
    _pixbench_add_test_script("${CMAKE_CURRENT_BINARY_DIR}/pixbench_gate_test" "
set(base [[${PIXBENCH_GATE_BASE}]])
set(flags [[${PIXBENCH_GATE_FLAGS}]])
set(out [[${CMAKE_BINARY_DIR}/pixbench-gate]])
set(workers [[$<GENEX_EVAL:$<TARGET_PROPERTY:pixbench_gate_test,workers>>]])
set(driver [[$<TARGET_FILE:pixbench::driver>]])
include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/AddGateTest.cmake]])
")
  endif()
  set_property(TARGET pixbench_gate_test APPEND PROPERTY workers "$<TARGET_FILE:${worker}>")
endfunction()

#[[
pixbench_align_code(TARGET...)

Compiles these targets with the flags of pixbench::aligned_code, without making them depend on
pixbench. It passes over libraries that this build does not compile.
#]]
function(pixbench_align_code)
  foreach(library IN LISTS ARGN)
    if(NOT TARGET ${library})
      continue()
    endif()
    get_target_property(name ${library} NAME)
    get_target_property(type ${library} TYPE)
    get_target_property(imported ${library} IMPORTED)
    get_target_property(flags pixbench::aligned_code INTERFACE_COMPILE_OPTIONS)
    if(NOT imported AND NOT type STREQUAL "INTERFACE_LIBRARY")
      target_compile_options(${name} PRIVATE "${flags}")
    endif()
  endforeach()
endfunction()

#[[
pixbench_add_worker(NAME [SOURCES file...] [LIBRARIES target...] [REPOSITORY folder] [EMULATED] [NO_TESTS])

Builds pixbench-worker-NAME, and gives each of its variants a CTest test, labelled by backend.
Variants in LIBRARIES must be in object libraries, or the linker drops their registrations.
SOURCES and LIBRARIES get the flags of pixbench::aligned_code; what those libraries link does not.
Results record the commit of REPOSITORY, which by default is the current source folder.
With EMULATED, the host compiler builds the .cu files among SOURCES for pixbench::emulator.
#]]
function(pixbench_add_worker name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "EMULATED;NO_TESTS" "REPOSITORY" "SOURCES;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "pixbench_add_worker: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  set(target pixbench-worker-${name})
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.generated")
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  cmake_path(APPEND CMAKE_CURRENT_SOURCE_DIR ${arg_REPOSITORY} OUTPUT_VARIABLE repository)

  foreach(build_type "${CMAKE_BUILD_TYPE}" ${CMAKE_CONFIGURATION_TYPES})
    _pixbench_write_build_facts(${name} "${folder}" "${build_type}")
  endforeach()
  # The commit changes without a new configure step, so every build looks it up.
  add_custom_target(${target}-source
    COMMAND "${CMAKE_COMMAND}" "-Drepository=${repository}"
            "-Doutput=${folder}/source_facts.h" -P "${here}/WriteSourceFacts.cmake"
    BYPRODUCTS "${folder}/source_facts.h" VERBATIM)

  set(kernels "")
  if(arg_EMULATED)
    if(NOT TARGET pixbench::emulator)
      message(FATAL_ERROR "EMULATED needs Boost.Context (libboost-context-dev), and a pixbench that was built with its emulator.")
    endif()
    set(kernels ${arg_SOURCES})
    list(FILTER kernels INCLUDE REGEX "\\.cu$")
    list(FILTER arg_SOURCES EXCLUDE REGEX "\\.cu$")
    list(PREPEND arg_LIBRARIES pixbench::emulator)
  endif()
  add_executable(${target} ${arg_SOURCES} "${folder}/build_facts_$<CONFIG>.cpp")
  foreach(kernel IN LISTS kernels)
    _pixbench_add_emulated_source(${target} "${kernel}")
  endforeach()
  add_dependencies(${target} ${target}-source)
  target_link_libraries(${target}
    PRIVATE ${arg_LIBRARIES} pixbench::api pixbench::aligned_code pixbench::worker)
  pixbench_align_code(${arg_LIBRARIES})

  if(NOT arg_NO_TESTS)
    set(tested_elsewhere "")
    if(NOT PROJECT_NAME STREQUAL "pixbench")
      get_target_property(tested_elsewhere pixbench::algorithms names)
      add_dependencies(${target} pixbench::driver)
    endif()
    _pixbench_add_test_script("${folder}/tests" "
set(worker [[$<TARGET_FILE:${target}>]])
set(driver [[$<TARGET_FILE:pixbench::driver>]])
set(tested_elsewhere [[${tested_elsewhere}]])
include([[${here}/DiscoverVariants.cmake]])
")
    if(PIXBENCH_GATE_BASE)
      _pixbench_add_to_gate_test(${target})
    endif()
  endif()
endfunction()

# Tells the driver why a backend or another part is missing. It applies to the workers added after it.
function(pixbench_leave_out backend reason)
  message(STATUS "pixbench: leaving out ${backend}, as ${reason}")
  set_property(GLOBAL APPEND_STRING PROPERTY pixbench_left_out "{\"${backend}\", \"${reason}\"}, ")
endfunction()
