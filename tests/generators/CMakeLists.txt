# One worker with generators as their authors would leave them.
add_test_worker(generators SOURCES extern_stage.cpp LIBRARIES pixbench_halide_headers NO_TESTS)
set(buffers WORKER generators ISAS host SOURCES buffer_generators.cpp)
set(schedules WORKER generators ISAS host SOURCES schedule_generators.cpp)

foreach(name channels types statistics with_extern no_input)
  pixbench_add_generator(${name} ${buffers})
endforeach()
pixbench_add_generator(margins ${buffers} AUTOSCHEDULERS Mullapudi2016)
pixbench_add_generator(no_estimates ${buffers} AUTOSCHEDULERS Mullapudi2016)
pixbench_add_generator(develop ${buffers} SUITE develop.toml)
foreach(name elaborate threshold faulty wrong_race wrong_border wrong_bound)
  pixbench_add_generator(${name} ${schedules})
endforeach()
