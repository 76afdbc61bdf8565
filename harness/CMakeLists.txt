pixbench_internal_library(pixbench_registry api/registry.cpp api/sweep.cpp)
pixbench_internal_library(pixbench_stats stats/paired.cpp stats/summary.cpp HOT stats/change_points.cpp)
target_link_libraries(pixbench_stats PRIVATE Boost::headers)

# What the driver and the workers share.
pixbench_internal_library(pixbench_common
  cases/case.cpp cases/catalog.cpp cases/check_sweeps.cpp cases/expand.cpp cases/names.cpp
  cases/overrides.cpp cases/parameters.cpp cases/selection.cpp cases/spellings.cpp
  check/placement.cpp
  cli/config_file.cpp cli/selection_flags.cpp
  protocol/channel.cpp protocol/messages.cpp protocol/steps.cpp protocol/validation.cpp
  system/cgroup.cpp system/host.cpp
  HOT check/compare.cpp check/guarded_image.cpp check/workload.cpp)
target_link_libraries(pixbench_common
  PUBLIC pixbench_datasets Boost::headers CLI11::CLI11
  PRIVATE pixbench_files tomlplusplus::tomlplusplus PkgConfig::XXHASH)
target_compile_definitions(pixbench_common PUBLIC PIXBENCH_VERSION="${PROJECT_VERSION}")

pixbench_internal_library(pixbench_serving
  cli/worker_command_line.cpp
  worker/by_hand.cpp worker/fault_report.cpp worker/forks.cpp worker/heap.cpp worker/roof.cpp worker/session.cpp
  HOT worker/cpu_device.cpp worker/floor.cpp worker/thread_pool.cpp)
target_link_libraries(pixbench_serving
  PUBLIC pixbench_common pixbench_registry Threads::Threads
  PRIVATE benchmark::benchmark pixbench::aligned_code)
# These need the facts that only a worker's build supplies, and the rest must link without.
set_source_files_properties(worker/by_hand.cpp worker/fault_report.cpp worker/session.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# All of a worker but its suites and variants, as one archive that can be installed.
pixbench_public_library(worker STATIC worker/main.cpp)
foreach(part serving common registry datasets files)
  target_sources(pixbench_worker PRIVATE $<TARGET_OBJECTS:pixbench_${part}>)
endforeach()
target_link_libraries(pixbench_worker PRIVATE
  $<BUILD_INTERFACE:pixbench_serving> $<BUILD_INTERFACE:pixbench_internal>
  benchmark::benchmark fmt::fmt tomlplusplus::tomlplusplus PkgConfig::XXHASH Threads::Threads ${CMAKE_DL_LIBS})

# The loops that measure the machine's limits, once for each instruction set.
function(add_limit_loops isa)
  set(target pixbench_limit_loops_${isa})
  add_library(${target} OBJECT worker/line_mover.cpp worker/multiply_add.cpp)
  target_link_libraries(${target} PRIVATE pixbench_internal pixbench::aligned_code)
  target_compile_definitions(${target} PRIVATE
    PIXBENCH_LINE_MOVER=move_lines_${isa} PIXBENCH_MULTIPLY_ADD=multiply_add_${isa})
  target_compile_options(${target} PRIVATE -ffp-contract=fast ${ARGN})
  target_sources(pixbench_serving PRIVATE $<TARGET_OBJECTS:${target}>)
  target_sources(pixbench_worker PRIVATE $<TARGET_OBJECTS:${target}>)
endfunction()
add_limit_loops(baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_limit_loops(avx2 -mavx2 -mfma)
  add_limit_loops(avx512 -mavx512f)
endif()

# These only parse flags, with templates that are slow to optimise.
set_source_files_properties(cli/config_file.cpp cli/selection_flags.cpp cli/worker_command_line.cpp
  PROPERTIES COMPILE_OPTIONS -O0)

pixbench_internal_library(pixbench_schedules schedules/directives.cpp schedules/nest.cpp schedules/schedule_file.cpp)
target_link_libraries(pixbench_schedules PUBLIC pixbench_files)
set_target_properties(pixbench_schedules PROPERTIES EXCLUDE_FROM_ALL TRUE)

if(PIXBENCH_WORKERS_ONLY)
  return()
endif()

pixbench_internal_library(pixbench_driver
  driver/apply_command.cpp driver/arena.cpp driver/check_command.cpp driver/checker.cpp
  driver/checkpoints.cpp driver/child_process.cpp
  driver/compare_command.cpp driver/console.cpp driver/fleet.cpp driver/heading.cpp
  driver/history_commands.cpp driver/interrupt.cpp driver/list_command.cpp driver/machine.cpp
  driver/race.cpp driver/replay.cpp driver/report_command.cpp driver/roofs.cpp driver/roster.cpp
  driver/run_command.cpp driver/thumbnails.cpp driver/worker_process.cpp
  gate/benchmark_gate.cpp gate/benchmark_program.cpp gate/contest.cpp gate/docket.cpp
  gate/hearing.cpp gate/pair.cpp gate/worker_gate.cpp)
target_link_libraries(pixbench_driver PUBLIC pixbench_common pixbench_reports)

pixbench_internal_library(pixbench_tune
  tune/breeder.cpp tune/compiler.cpp tune/confirmation.cpp tune/draft.cpp tune/evolution.cpp
  tune/patterns.cpp tune/ring.cpp tune/subject.cpp tune/tune_command.cpp)
target_link_libraries(pixbench_tune PUBLIC pixbench_driver pixbench_schedules)

pixbench_internal_library(pixbench_command_line
  cli/driver_command_line.cpp cli/gate_flags.cpp cli/scope_flags.cpp cli/stored_flags.cpp cli/tune_flags.cpp)
target_link_libraries(pixbench_command_line PUBLIC pixbench_driver pixbench_tune PRIVATE PkgConfig::GLIB)

add_executable(pixbench cli/main.cpp)
add_executable(pixbench::driver ALIAS pixbench)
set_target_properties(pixbench PROPERTIES EXPORT_NAME driver)
target_link_libraries(pixbench PRIVATE pixbench_command_line pixbench_internal)

target_compile_options(pixbench_command_line PRIVATE -O0)
