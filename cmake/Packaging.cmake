# `cmake --install` and CPack. The folders are fixed, since the driver finds its parts from its own path.

set(package_folder lib/cmake/pixbench)

if(PIXBENCH_FOR_WHEEL)
  include(WheelPackaging)
endif()

# Each set is a file that pixbenchConfig.cmake reads only if the user has what the set needs.
function(install_export_set name)
  list(GET ARGN 0 first)
  if(TARGET ${first})
    install(TARGETS ${ARGN} EXPORT ${name}
      RUNTIME DESTINATION bin ARCHIVE DESTINATION lib/pixbench INCLUDES DESTINATION include)
    install(EXPORT ${name} NAMESPACE pixbench:: DESTINATION ${package_folder})
    set(installed_targets ${installed_targets} ${ARGN} PARENT_SCOPE)
  endif()
endfunction()
install_export_set(core_targets
  pixbench pixbench_api pixbench_aligned_code pixbench_worker pixbench_algorithms pixbench_algorithms_code)
install_export_set(cuda_targets pixbench_cuda pixbench_cuda_code)
install_export_set(emulator_targets pixbench_emulator pixbench_emulator_code)
install_export_set(halide_targets pixbench_halide pixbench_generator)
install_export_set(halide_cuda_targets pixbench_halide_cuda pixbench_halide_cuda_code)
install_export_set(halide_opencl_targets pixbench_halide_opencl pixbench_halide_opencl_code pixbench_opencl pixbench_opencl_code)

install(TARGETS pixbench-codecs pixbench-probe pixbench-python DESTINATION lib/pixbench)
install(DIRECTORY python/pixbench/ DESTINATION ${python_package} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY harness/api/pixbench DESTINATION include)
install(DIRECTORY harness/backends/cuda/emulator/include/ DESTINATION include/pixbench/emulator PATTERN cub EXCLUDE)
install(DIRECTORY suites DESTINATION include/pixbench FILES_MATCHING PATTERN "*.h")
file(GLOB schemas reports/*.schema.json)
install(FILES ${schemas} DESTINATION share/pixbench/schemas)
install(FILES harness/cli/completion.bash DESTINATION share/bash-completion/completions RENAME pixbench)
install(DIRECTORY docs examples DESTINATION share/doc/pixbench
  PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN "pixbench-*" EXCLUDE)
# Where the manual's links lead.
install(FILES ${schemas} DESTINATION share/doc/pixbench/reports)
install(FILES README.md LICENSE DESTINATION share/doc/pixbench)

include(CMakePackageConfigHelpers)
configure_file(cmake/pixbenchConfig.cmake.in package/pixbenchConfig.cmake @ONLY)
# Every release keeps what the earlier ones promised.
write_basic_package_version_file(package/pixbenchConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION ${package_folder})
install(FILES cmake/AddGateTest.cmake cmake/CompilePipeline.cmake cmake/DiscoverVariants.cmake cmake/FindHalide.cmake
  cmake/InstructionSets.cmake cmake/PixbenchBuild.cmake cmake/PixbenchEmulator.cmake cmake/PixbenchGenerator.cmake cmake/PixbenchHalide.cmake
  cmake/PixbenchWorker.cmake cmake/WriteSourceFacts.cmake cmake/build_facts.cpp.in cmake/generator_table.cpp.in
  cmake/halide_variant.cpp.in DESTINATION ${package_folder})

# `pixbench build` finds this package from the driver's path. So the build folder gets a copy too,
# which holds what this file installs and none of the workers.
if(PROJECT_IS_TOP_LEVEL AND NOT PIXBENCH_FOR_WHEEL)
  add_custom_target(staged_package ALL
    COMMAND "${CMAKE_COMMAND}" -E env --unset=DESTDIR "${CMAKE_COMMAND}" -DCMAKE_INSTALL_LOCAL_ONLY=ON -DBUILD_TYPE=$<CONFIG>
            "-DCMAKE_INSTALL_PREFIX=${layout}/staged" -P "${PROJECT_BINARY_DIR}/cmake_install.cmake" >/dev/null
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different "${layout}/staged_config.cmake" "${layout}/${package_folder}/pixbenchConfig.cmake"
    COMMENT "Staging the package for pixbench build" VERBATIM)
  add_dependencies(staged_package ${installed_targets} pixbench-codecs pixbench-probe pixbench-python)
  file(GENERATE OUTPUT "${layout}/staged_config.cmake"
    CONTENT "include(\"\${CMAKE_CURRENT_LIST_DIR}/../../../staged/${package_folder}/pixbenchConfig.cmake\")\n")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The pixbench project")
  set(CPACK_PACKAGE_DESCRIPTION "A benchmarking and regression suite for image-processing schedules.")
  set(CPACK_PACKAGE_FILE_NAME "pixbench-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # What a user's worker links.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libbenchmark-dev, libfmt-dev, libtomlplusplus-dev, libxxhash-dev, pkg-config")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, g++, libboost-context-dev, libjxl-testdata, openmpi-bin")
  include(CPack)
endif()
