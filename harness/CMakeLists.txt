pixbench_internal_library(pixbench_registry api/registry.cpp api/sweep.cpp)
pixbench_internal_library(pixbench_stats stats/summary.cpp)

# What the driver and the workers share.
pixbench_internal_library(pixbench_common
  cases/case.cpp cases/catalog.cpp cases/check_sweeps.cpp cases/expand.cpp cases/names.cpp
  cases/overrides.cpp cases/parameters.cpp cases/selection.cpp cases/spellings.cpp
  check/placement.cpp check/workload.cpp
  cli/config_file.cpp cli/selection_flags.cpp
  protocol/channel.cpp protocol/messages.cpp protocol/steps.cpp
  system/host.cpp
  HOT check/compare.cpp check/guarded_image.cpp)
target_link_libraries(pixbench_common
  PUBLIC pixbench_datasets Boost::headers CLI11::CLI11
  PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
target_compile_definitions(pixbench_common PUBLIC PIXBENCH_VERSION="${PROJECT_VERSION}")

pixbench_internal_library(pixbench_worker
  cli/worker_command_line.cpp
  worker/by_hand.cpp worker/fault_report.cpp worker/session.cpp
  HOT worker/cpu_device.cpp worker/floor.cpp worker/thread_pool.cpp)
target_link_libraries(pixbench_worker
  PUBLIC pixbench_common pixbench_registry Threads::Threads
  PRIVATE benchmark::benchmark pixbench::aligned_code)

function(add_line_mover isa)
  add_library(pixbench_line_mover_${isa} OBJECT worker/line_mover.cpp)
  target_link_libraries(pixbench_line_mover_${isa} PRIVATE pixbench_internal pixbench::aligned_code)
  target_compile_definitions(pixbench_line_mover_${isa} PRIVATE PIXBENCH_LINE_MOVER=move_lines_${isa})
  target_compile_options(pixbench_line_mover_${isa} PRIVATE ${ARGN})
  target_sources(pixbench_worker PRIVATE $<TARGET_OBJECTS:pixbench_line_mover_${isa}>)
endfunction()
add_line_mover(baseline)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_line_mover(avx2 -mavx2)
  add_line_mover(avx512 -mavx512f)
endif()

pixbench_internal_library(pixbench_worker_main worker/main.cpp)
target_link_libraries(pixbench_worker_main PRIVATE pixbench_worker)

pixbench_internal_library(pixbench_driver
  cli/driver_command_line.cpp
  driver/apply_command.cpp driver/arena.cpp driver/check_command.cpp driver/checker.cpp
  driver/console.cpp driver/fleet.cpp driver/interrupt.cpp driver/list_command.cpp
  driver/machine.cpp driver/race.cpp driver/replay.cpp driver/report_command.cpp
  driver/run_command.cpp driver/thumbnails.cpp driver/worker_process.cpp)
target_link_libraries(pixbench_driver PUBLIC pixbench_common pixbench_reports)

add_executable(pixbench cli/main.cpp)
add_executable(pixbench::driver ALIAS pixbench)
target_link_libraries(pixbench PRIVATE pixbench_driver pixbench_internal)

# These only parse flags, with templates that are slow to optimise.
set_source_files_properties(
  cli/config_file.cpp cli/driver_command_line.cpp cli/selection_flags.cpp cli/worker_command_line.cpp
  PROPERTIES COMPILE_OPTIONS -O0)
