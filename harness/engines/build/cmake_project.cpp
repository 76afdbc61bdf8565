#include "harness/engines/build/cmake_project.h"

#include <algorithm>
#include <system_error>

#include <fmt/format.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// CMake would split a value at a semicolon or evaluate a `$<`, and the others break its makefiles.
std::string cmake_argument(const std::string& value) {
  if (const std::size_t at = value.find_first_of(";\"\\$[]\n"); at != std::string::npos)
    throw InputError(printable(fmt::format("CMake cannot take the '{}' in {}", value[at], value)));
  return " \"" + value + "\"";
}

std::string keyword_line(const std::string& keyword, const Words& values) {
  std::string line = values.empty() ? "" : "\n  " + keyword;
  for (const std::string& value : values) line += cmake_argument(value);
  return line;
}

Words as_list(const std::optional<std::string>& value) { return value ? Words{*value} : Words(); }

Words existing_paths(Words paths, bool are_folders) {
  for (std::string& path : paths) {
    std::error_code cause;
    const fs::file_status status = fs::status(path, cause);
    if (!fs::exists(status))
      throw InputError(fmt::format("cannot read {}: {}", path, cause.message()));
    if (fs::is_directory(status) != are_folders)
      throw InputError(path + (are_folders ? " is not a folder" : " is a folder"));
    path = fs::absolute(path).lexically_normal();
  }
  return paths;
}

/// A library is a file, or else a name or a flag for the linker.
Words linked(Words libraries) {
  for (std::string& library : libraries) {
    const bool is_file = !library.starts_with('-') &&
                         (library.find('/') != std::string::npos || fs::is_regular_file(library));
    if (is_file) library = existing_paths({library}, false).front();
  }
  return libraries;
}

}  // namespace

std::string cmake_project(const BuildOptions& options, const std::string& name) {
  const auto has_source = [&](const char* extension) {
    return std::any_of(options.sources.begin(), options.sources.end(),
                       [&](const std::string& source) { return source.ends_with(extension); });
  };
  std::string languages = has_source(".c") ? "enable_language(C)\n" : "";
  if (has_source(".cu")) {
    languages +=
        "include(CheckLanguage)\ncheck_language(CUDA)\nif(CMAKE_CUDA_COMPILER)\n  "
        "enable_language(CUDA)\n";
    if (!options.emulate)
      languages +=
          "else()\n  message(FATAL_ERROR \"There is no nvcc. With --emulate, the host compiler "
          "builds .cu files.\")\n";
    languages += "endif()\n";
  }
  const std::string arguments =
      keyword_line("SOURCES", existing_paths(options.sources, false)) +
      keyword_line("INCLUDES", existing_paths(options.includes, true)) +
      keyword_line("LIBRARIES", linked(options.libraries)) +
      keyword_line("GENERATORS", options.generators) + keyword_line("PARAMS", options.params) +
      keyword_line("AUTOSCHEDULERS", options.autoschedulers) +
      keyword_line("ISAS", options.isas.empty() ? Words{"host"} : options.isas) +
      keyword_line("SUITE", existing_paths(as_list(options.suite), false)) +
      keyword_line("SIZE", as_list(options.size)) + keyword_line("SET", options.scalars) +
      keyword_line("TOLERANCE", as_list(options.tolerance)) +
      keyword_line("OUTLIERS", as_list(options.outliers));
  return fmt::format(
      "# Written by pixbench build.\n"
      "cmake_minimum_required(VERSION 3.25)\n"
      "project(worker CXX)\n{0}"
      "find_package(pixbench REQUIRED)\n"
      "# Debug information gives profiles their source lines, and leaves the code as it is.\n"
      "add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-g>)\n"
      "pixbench_build(\"{1}\" NO_TESTS{2})\n"
      "foreach(worker pixbench-worker-{1} pixbench-worker-{1}-emulated)\n"
      "  if(TARGET ${{worker}})\n"
      "    set_target_properties(${{worker}} PROPERTIES RUNTIME_OUTPUT_DIRECTORY{3})\n"
      "  endif()\n"
      "endforeach()\n",
      languages, name, (options.emulate ? " EMULATED" : "") + arguments,
      cmake_argument(fs::absolute(options.out).lexically_normal()));
}

}  // namespace pixbench
