file(GLOB asset_files CONFIGURE_DEPENDS templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset_files})
set(assets "")
foreach(file IN LISTS asset_files)
  cmake_path(GET file FILENAME name)
  file(READ "${file}" content)
  string(APPEND assets "      {\"${name}\", R\"asset(${content})asset\"},\n")
endforeach()
configure_file(page_assets.cpp.in page_assets.cpp @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# Only the tests generate the schema and the manual's table.
list(FILTER sources EXCLUDE REGEX "/result_fields\\.cpp$")
pixbench_internal_library(pixbench_reports ${sources} "${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp"
  LIBRARIES pixbench_model Mustache::Mustache)
