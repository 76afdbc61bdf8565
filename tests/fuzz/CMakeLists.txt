add_library(fuzzed_readers STATIC readers.cpp)
target_link_libraries(fuzzed_readers PRIVATE pixbench_internal pixbench::algorithms pixbench_cli pixbench_serving)
target_compile_options(fuzzed_readers PRIVATE -O0)

add_test_program(fuzz_replays unit replay_test.cpp)
target_link_libraries(fuzz_replays PRIVATE build_facts fuzzed_readers pixbench_base)
target_compile_definitions(fuzz_replays PRIVATE PIXBENCH_FUZZ_INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")

# It links only under the preset `fuzz`.
add_executable(fuzzer EXCLUDE_FROM_ALL entry.cpp)
target_link_libraries(fuzzer PRIVATE build_facts fuzzed_readers pixbench_internal -fsanitize=fuzzer)
