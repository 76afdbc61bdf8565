set(released_tests files requests replies)
if(TARGET pixbench::halide)
  list(APPEND released_tests search)
endif()
foreach(name IN LISTS released_tests)
  add_python_test(released.${name} released ${name}_test.py
    "PIXBENCH_CPU_WORKER=$<TARGET_FILE:pixbench-worker-cpu>" "PIXBENCH_SCHEMAS=${PROJECT_SOURCE_DIR}/reports")
endforeach()
