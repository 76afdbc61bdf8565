file(GLOB asset_files CONFIGURE_DEPENDS templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset_files})
set(assets "")
foreach(file IN LISTS asset_files)
  cmake_path(GET file FILENAME name)
  file(READ "${file}" content)
  string(APPEND assets "      {\"${name}\", R\"asset(${content})asset\"},\n")
endforeach()
configure_file(page_assets.cpp.in page_assets.cpp @ONLY)

pixbench_internal_library(pixbench_json HOT json_parser.cpp)
target_link_libraries(pixbench_json PUBLIC nlohmann_json::nlohmann_json PRIVATE PkgConfig::RAPIDJSON)

pixbench_internal_library(pixbench_reports
  case_chart.cpp facts.cpp figures.cpp files.cpp html_report.cpp page.cpp record.cpp results_file.cpp
  results_table.cpp run_json.cpp text.cpp "${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp"
  gate_file.cpp gate_junit.cpp gate_markdown.cpp gate_page.cpp gate_reports.cpp gate_text.cpp)
target_link_libraries(pixbench_reports
  PUBLIC pixbench_json pixbench_stats
  PRIVATE Boost::headers Mustache::Mustache PkgConfig::GLIB)
