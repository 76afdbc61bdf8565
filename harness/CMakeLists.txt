# Each folder is one library. docs/architecture.md says which may include which.

# Adds the library pixbench_NAME, from every source file under a folder. HOT and EXCEPT name files in it.
function(_pixbench_add_layer name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "HOT;EXCEPT;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${folder}/*.cpp)
  list(TRANSFORM arg_HOT PREPEND ${folder}/)
  list(TRANSFORM arg_EXCEPT PREPEND ${folder}/)
  list(REMOVE_ITEM sources "" ${arg_HOT} ${arg_EXCEPT})
  pixbench_internal_library(pixbench_${name} ${sources} HOT ${arg_HOT} LIBRARIES ${arg_LIBRARIES})
endfunction()


_pixbench_add_layer(registry api)
_pixbench_add_layer(base base HOT json_parser.cpp EXCEPT printable.cpp timestamp_parser.cpp
  LIBRARIES Boost::headers nlohmann_json::nlohmann_json PkgConfig::RAPIDJSON PkgConfig::XXHASH)
_pixbench_add_layer(platform platform HOT clock.cpp LIBRARIES pixbench_base ${CMAKE_DL_LIBS})
_pixbench_add_layer(cases cases LIBRARIES pixbench_datasets pixbench_platform CLI11::CLI11 tomlplusplus::tomlplusplus)
target_compile_definitions(pixbench_cases PUBLIC PIXBENCH_VERSION="${PROJECT_VERSION}")
_pixbench_add_layer(check check
  HOT arrangement.cpp compare.cpp expected_outputs.cpp guarded_image.cpp input_content.cpp input_switch.cpp placement.cpp
  LIBRARIES pixbench_cases)
_pixbench_add_layer(protocol protocol LIBRARIES pixbench_check)
_pixbench_add_layer(measure measure LIBRARIES pixbench_protocol)
set_property(SOURCE measure/python_program.cpp PROPERTY COMPILE_DEFINITIONS PIXBENCH_PYTHON_PACKAGE="${python_package}")

_pixbench_add_layer(serving worker HOT call_checker.cpp cpu_device.cpp floor.cpp thread_pool.cpp
  EXCEPT line_mover.cpp multiply_add.cpp
  LIBRARIES pixbench_protocol pixbench_registry Threads::Threads)

# The loops that measure the machine's limits are compiled once for each instruction set.
foreach(isa IN LISTS native_isas)
  set(target pixbench_limit_loops_${isa})
  add_library(${target} OBJECT worker/line_mover.cpp worker/multiply_add.cpp)
  target_link_libraries(${target} PRIVATE pixbench_internal pixbench::aligned_code)
  target_compile_definitions(${target} PRIVATE
    PIXBENCH_LINE_MOVER=move_lines_${isa} PIXBENCH_MULTIPLY_ADD=multiply_add_${isa})
  pixbench_allow_in_module(${target})
  target_compile_options(${target} PRIVATE -ffp-contract=fast ${isa_${isa}_FLAGS})
  target_sources(pixbench_serving PRIVATE $<TARGET_OBJECTS:${target}>)
  set_property(TARGET pixbench_serving APPEND PROPERTY objects $<TARGET_OBJECTS:${target}>)
endforeach()

# This is all of a worker except its suites and variants, as one archive that can be installed.
pixbench_public_library(worker STATIC standalone/benchmark_mode.cpp standalone/main.cpp)
pixbench_optimise_lightly(pixbench_worker)
pixbench_batch_sources(pixbench_worker)
pixbench_absorb(pixbench_worker serving measure protocol check cases datasets platform base registry)
target_link_libraries(pixbench_worker PRIVATE
  $<BUILD_INTERFACE:pixbench_serving> $<BUILD_INTERFACE:pixbench_internal>
  benchmark::benchmark fmt::fmt tomlplusplus::tomlplusplus PkgConfig::XXHASH Threads::Threads ${CMAKE_DL_LIBS})
if(benchmark_VERSION VERSION_GREATER_EQUAL 1.8)
  target_compile_definitions(pixbench_worker PRIVATE PIXBENCH_BENCHMARK_TAKES_UNITS)
endif()

_pixbench_add_layer(schedules schedules LIBRARIES pixbench_base)
set_target_properties(pixbench_schedules PROPERTIES EXCLUDE_FROM_ALL TRUE)

if(PIXBENCH_WORKERS_ONLY)
  return()
endif()

# These files of harness/base use GLib, which a worker must not need.
pixbench_internal_library(pixbench_base_glib base/printable.cpp base/timestamp_parser.cpp
  LIBRARIES Boost::headers PkgConfig::GLIB)

_pixbench_add_layer(stats stats HOT change_points.cpp paired.cpp summary.cpp LIBRARIES Boost::headers)
_pixbench_add_layer(model model LIBRARIES pixbench_base pixbench_base_glib pixbench_stats PkgConfig::GLIB Threads::Threads)
# A history reads thousands of files through this library.
target_compile_options(pixbench_model PRIVATE "$<$<CONFIG:Release>:-O1>")
_pixbench_add_layer(profile profile EXCEPT probe/probe.cpp LIBRARIES pixbench_measure pixbench_model PkgConfig::DW)

# The probe goes into other people's programs, so it brings no library or sanitizer of its own. Its
# signal handler must not allocate, which other models of thread-local storage may do.
add_library(pixbench-probe MODULE profile/probe/probe.cpp)
target_link_libraries(pixbench-probe PRIVATE pixbench_internal Threads::Threads ${CMAKE_DL_LIBS})
target_compile_options(pixbench-probe PRIVATE
  -O2 -fno-sanitize=all -fno-exceptions -fno-threadsafe-statics -ftls-model=initial-exec)
target_link_options(pixbench-probe PRIVATE -fno-sanitize=all LINKER:--as-needed LINKER:-z,now)
add_dependencies(pixbench_profile pixbench-probe)

# These files visit every point of a history.
_pixbench_add_layer(engines engines HOT history/series_builder.cpp history/steps.cpp
  LIBRARIES pixbench_profile pixbench_schedules)
set(score_cases "${PROJECT_SOURCE_DIR}/variants/score_cases.json")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${score_cases}")
file(READ "${score_cases}" score_cases)
configure_file(engines/score/standard_cases.cpp.in standard_cases.cpp @ONLY)
target_sources(pixbench_engines PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/standard_cases.cpp")
_pixbench_add_layer(cli cli EXCEPT main.cpp LIBRARIES pixbench_engines pixbench_reports)

add_executable(pixbench cli/main.cpp)
add_executable(pixbench::driver ALIAS pixbench)
set_target_properties(pixbench PROPERTIES EXPORT_NAME driver)
target_link_libraries(pixbench PRIVATE pixbench_cli pixbench_internal)
