file(GLOB asset_files CONFIGURE_DEPENDS templates/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset_files})
set(assets "")
foreach(file IN LISTS asset_files)
  cmake_path(GET file FILENAME name)
  file(READ "${file}" content)
  string(APPEND assets "      {\"${name}\", R\"asset(${content})asset\"},\n")
endforeach()
configure_file(page_assets.cpp.in page_assets.cpp @ONLY)

# What workers need too.
pixbench_internal_library(pixbench_files files.cpp HOT json_parser.cpp)
target_link_libraries(pixbench_files
  PUBLIC nlohmann_json::nlohmann_json PRIVATE Boost::headers PkgConfig::RAPIDJSON PkgConfig::XXHASH)

if(PIXBENCH_WORKERS_ONLY)
  return()
endif()

pixbench_internal_library(pixbench_reports
  benchmark_file.cpp case_chart.cpp facts.cpp figures.cpp html_report.cpp log_plot.cpp
  matching.cpp page.cpp rank_scaling.cpp record.cpp results_file.cpp results_table.cpp run_json.cpp
  sweep_plots.cpp text.cpp timestamp.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/page_assets.cpp"
  compare/best_variants.cpp compare/comparison.cpp compare/comparison_charts.cpp compare/comparison_data.cpp
  compare/comparison_page.cpp compare/comparison_table.cpp compare/line_up.cpp compare/scalings.cpp
  gate/gate_file.cpp gate/gate_junit.cpp gate/gate_markdown.cpp gate/gate_page.cpp gate/gate_reports.cpp
  gate/gate_text.cpp
  history/findings.cpp history/history.cpp history/history_json.cpp history/history_site.cpp
  history/history_text.cpp history/store.cpp
  tune/search_file.cpp tune/search_page.cpp)
target_link_libraries(pixbench_reports
  PUBLIC pixbench_files pixbench_stats
  PRIVATE Boost::headers Mustache::Mustache PkgConfig::GLIB PkgConfig::XXHASH Threads::Threads)
