set(released_environment "PIXBENCH=$<TARGET_FILE:pixbench>" "PIXBENCH_CPU_WORKER=$<TARGET_FILE:pixbench-worker-cpu>"
  "PIXBENCH_SCHEMAS=${PROJECT_SOURCE_DIR}/reports")

set(released_tests files requests replies)
if(TARGET pixbench::halide)
  list(APPEND released_tests search)
endif()
foreach(name IN LISTS released_tests)
  add_test(NAME released.${name} COMMAND "${PIXBENCH_SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(released.${name} PROPERTIES LABELS released ENVIRONMENT "${released_environment}")
endforeach()
