#include "reports/markdown.h"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "harness/base/text.h"

namespace pixbench {
namespace {

constexpr std::size_t most_quoted_bytes = 2'500;

std::string shortened(const std::string& text) {
  return printable(text.size() <= most_quoted_bytes ? text
                                                    : text.substr(0, most_quoted_bytes) + "…");
}

/// Returns a fence of at least `least` backticks that is longer than any run of them in the text.
std::string fence_for(const std::string& text, std::size_t least) {
  std::string fence(least, '`');
  while (text.find(fence) != std::string::npos) fence += '`';
  return fence;
}

}  // namespace

std::string code(const std::string& text) {
  std::string line = shortened(text);
  std::replace(line.begin(), line.end(), '\n', ' ');
  const std::string fence = fence_for(line, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || line.empty() ? " " : "", line);
}

std::string code_cell(const std::string& text) {
  return boost::replace_all_copy(code(text), "|", "\\|");
}

std::string code_block(const std::string& text) {
  const std::string body = shortened(text);
  return indented(fmt::format("{0}\n{1}\n{0}", fence_for(body, 3), body), 2) + "\n";
}

}  // namespace pixbench
