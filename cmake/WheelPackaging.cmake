# What a wheel has beyond an installation. Its users have none of pixbench's system packages.

# Installs a shared library under the name by which programs ask for it, and returns that name.
function(_pixbench_carry_library variable file)
  file(REAL_PATH "${file}" file)
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${file}" OUTPUT_VARIABLE headers ERROR_QUIET)
  cmake_path(GET file FILENAME name)
  if(headers MATCHES "SONAME +([^\n]+)")
    set(name ${CMAKE_MATCH_1})
  endif()
  install(FILES "${file}" DESTINATION lib/pixbench RENAME ${name})
  set(${variable} ${name} PARENT_SCOPE)
endfunction()

# A user's worker links these. Their own targets stay free for the versions that the user's project finds.
set(files ${XXHASH_LINK_LIBRARIES})
foreach(library benchmark::benchmark fmt::fmt tomlplusplus::tomlplusplus)
  get_target_property(type ${library} TYPE)
  if(NOT type STREQUAL "INTERFACE_LIBRARY")
    get_target_property(file ${library} LOCATION)
    list(APPEND files "${file}")
  endif()
endforeach()
set(carried "")
foreach(file IN LISTS files)
  _pixbench_carry_library(name "${file}")
  list(APPEND carried "$<INSTALL_PREFIX>/lib/pixbench/${name}")
endforeach()
get_target_property(libraries pixbench_worker INTERFACE_LINK_LIBRARIES)
set_property(TARGET pixbench_worker PROPERTY INTERFACE_LINK_LIBRARIES
  "$<BUILD_INTERFACE:${libraries}>" "$<INSTALL_INTERFACE:${carried};Threads::Threads;${CMAKE_DL_LIBS}>")

# auditwheel takes GLib for a part of every system, and would not add it.
_pixbench_carry_library(name "${pkgcfg_lib_GLIB_glib-2.0}")
install(FILES /usr/share/libjxl-testdata/jxl/flower/flower.png DESTINATION share/pixbench OPTIONAL)

# find_package looks here when the environment's bin is on the PATH.
set(in_environment "${SKBUILD_DATA_DIR}/share/cmake/pixbench")
install(FILES cmake/pixbenchWheelConfig.cmake DESTINATION "${in_environment}" RENAME pixbenchConfig.cmake)
install(FILES "${PROJECT_BINARY_DIR}/package/pixbenchConfigVersion.cmake" DESTINATION "${in_environment}")
