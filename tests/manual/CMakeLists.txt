# The tutorial's files are compiled as one batch, since most of their time goes on the same headers.
file(GLOB tutorial_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/tutorial/*.cpp")
add_library(tutorial_variants OBJECT ${tutorial_sources})
target_link_libraries(tutorial_variants PRIVATE pixbench::algorithms pixbench_internal)
pixbench_batch_sources(tutorial_variants)

# In a folder of its own, so that the driver does not take it for one of the real workers.
pixbench_add_worker(tutorial LIBRARIES tutorial_variants pixbench::algorithms NO_TESTS)
set_target_properties(pixbench-worker-tutorial PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")

add_test(NAME manual.is_accurate COMMAND "${PIXBENCH_SYSTEM_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py")
set_tests_properties(manual.is_accurate PROPERTIES LABELS manual
  ENVIRONMENT "PIXBENCH=$<TARGET_FILE:pixbench::driver>;PIXBENCH_TUTORIAL_WORKER=$<TARGET_FILE:pixbench-worker-tutorial>")
