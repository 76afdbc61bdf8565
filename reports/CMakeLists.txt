file(GLOB asset_files CONFIGURE_DEPENDS html/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset_files})
set(assets "")
foreach(file IN LISTS asset_files)
  cmake_path(GET file FILENAME name)
  file(READ "${file}" content)
  string(APPEND assets "      {\"${name}\", R\"asset(${content})asset\"},\n")
endforeach()
configure_file(page_assets.cpp.in page_assets.cpp @ONLY)

pixbench_internal_library(pixbench_reports
  case_chart.cpp figures.cpp files.cpp html_report.cpp page.cpp results_file.cpp results_table.cpp
  text.cpp "${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp")
target_link_libraries(pixbench_reports
  PUBLIC pixbench_stats nlohmann_json::nlohmann_json
  PRIVATE Boost::headers Mustache::Mustache PkgConfig::GLIB)
