find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(valijson REQUIRED)
include(GoogleTest)

# In a folder of its own, so that the driver does not take it for one of the real workers.
pixbench_add_worker(faulty SOURCES workers/faulty_variants.cpp LIBRARIES pixbench_internal NO_TESTS)
set_target_properties(pixbench-worker-faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bin")

function(add_test_program name label)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE pixbench_internal GTest::gmock_main GTest::gmock)
  target_compile_options(${name} PRIVATE -O0)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES LABELS ${label})
endfunction()

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cpp reference/*_test.cpp)
add_test_program(unit_tests unit ${unit_sources})
target_link_libraries(unit_tests PRIVATE pixbench::algorithms pixbench_worker pixbench_reports rapidcheck)

find_package(OpenCV)
if(OpenCV_FOUND AND PIXBENCH_WITH_OPENCV)
  target_sources(unit_tests PRIVATE reference/against_opencv.cpp)
  target_link_libraries(unit_tests PRIVATE OpenCV::imgproc)
endif()

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_test_program(driver_tests driver ${driver_sources} support/programs.cpp)
target_link_libraries(driver_tests PRIVATE pixbench_common pixbench_reports valijson PkgConfig::GLIB PkgConfig::VIPS)
target_compile_definitions(driver_tests PRIVATE
  PIXBENCH_BIN="${PROJECT_BINARY_DIR}/bin" PIXBENCH_SOURCE="${PROJECT_SOURCE_DIR}"
  PIXBENCH_FAULTY_WORKER="$<TARGET_FILE:pixbench-worker-faulty>")
add_dependencies(driver_tests programs pixbench-worker-faulty)
