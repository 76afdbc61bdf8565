# The tutorial's files are compiled as one batch, since most of their time goes on the same headers.
file(GLOB tutorial_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/tutorial/*.cpp")
add_library(tutorial_variants OBJECT ${tutorial_sources})
target_link_libraries(tutorial_variants PRIVATE pixbench::algorithms pixbench_internal)
pixbench_batch_sources(tutorial_variants)
pixbench_optimise_lightly(tutorial_variants)

add_test_worker(tutorial LIBRARIES tutorial_variants pixbench::algorithms NO_TESTS)
add_python_test(manual.is_accurate manual manual_test.py "PIXBENCH_TUTORIAL_WORKER=$<TARGET_FILE:pixbench-worker-tutorial>")
