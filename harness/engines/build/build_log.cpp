#include "harness/engines/build/build_log.h"

#include <algorithm>
#include <array>
#include <deque>
#include <fstream>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

constexpr std::size_t shown_lines = 8;
constexpr std::size_t longest_shown_line = 500;

bool has_any(const std::string& line, std::initializer_list<std::string_view> marks) {
  return std::any_of(marks.begin(), marks.end(),
                     [&](std::string_view mark) { return line.find(mark) != std::string::npos; });
}

/// These are the marks of compilers, linkers, CMake and Halide.
bool starts_error(const std::string& line) {
  return line.starts_with("Error") ||
         has_any(line, {"error:", "undefined reference", "multiple definition", "ld: cannot find",
                        "CMake Error", "Internal Error", "User error"});
}

bool ends_error(const std::string& line) {
  return line.starts_with('[') || line.starts_with("ninja: ") || line.starts_with("-- ") ||
         line.starts_with("FAILED: ") ||
         has_any(line, {"error:", "CMake Error", "Call Stack", ": *** "});
}

}  // namespace

InputError build_failure(const std::string& what, const std::filesystem::path& log) {
  std::ifstream file(log);
  std::deque<std::string> lines;
  bool has_error = false;
  for (std::string line; std::getline(file, line);) {
    if (has_error && (lines.size() == shown_lines || ends_error(line))) break;
    if (!has_error && starts_error(line)) {
      has_error = true;
      lines.clear();
    }
    if (!line.empty()) lines.push_back(line.substr(0, longest_shown_line));
    if (lines.size() > shown_lines) lines.pop_front();
  }
  const std::string excerpt =
      lines.empty() ? "" : indented(fmt::format("{}", fmt::join(lines, "\n")), 2) + "\n";
  return InputError(
      printable(fmt::format("{}\n{}The whole log is {}", what, excerpt, log.string())));
}

}  // namespace pixbench
