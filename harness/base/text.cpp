#include "harness/base/text.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <string_view>

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pixbench {

std::string indented(const std::string& text, int spaces) {
  const std::string margin(spaces, ' ');
  return margin + boost::replace_all_copy(text, "\n", "\n" + margin);
}

std::string counted(std::int64_t count, const std::string& noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string three_digits(double value) {
  const double magnitude = std::abs(value) > 0 && std::isfinite(value)
                               ? std::floor(std::log10(std::abs(value) * 1.0005))
                               : 2;
  return fmt::format("{:.{}f}", value, static_cast<int>(std::clamp(2 - magnitude, 0.0, 9.0)));
}

std::string time_text(double seconds) {
  if (seconds >= 0.9995) return three_digits(seconds) + " s";
  if (seconds >= 0.9995e-3) return three_digits(seconds * 1e3) + " ms";
  if (seconds >= 0.9995e-6) return three_digits(seconds * 1e6) + " µs";
  return three_digits(seconds * 1e9) + " ns";
}

std::string bytes_text(double bytes) {
  if (bytes < 1e3) return fmt::format("{:.0f} bytes", bytes);
  if (bytes < 1e6) return three_digits(bytes / 1e3) + " kB";
  return bytes < 1e9 ? three_digits(bytes / 1e6) + " MB" : three_digits(bytes / 1e9) + " GB";
}

std::string count_text(double count) {
  if (count < 10) return fmt::format("{:.2g}", std::round(count * 10) / 10);
  if (count < 1e6) return fmt::format("{:.0f}", count);
  return count < 1e9 ? three_digits(count / 1e6) + " million"
                     : three_digits(count / 1e9) + " billion";
}

std::string short_commit(const std::string& commit) {
  const bool is_hash = commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_hash ? commit.substr(0, 10) : commit;
}

std::string change_text(double ratio) {
  const double percent = 100 * (ratio - 1);
  return fmt::format("{:+.{}f}%", percent, percent < 99.95 ? 1 : 0);
}

std::string duration_text(double seconds) {
  return seconds < 100 ? fmt::format("{:.0f} s", std::ceil(seconds))
                       : fmt::format("{:.0f} min", seconds / 60);
}

std::vector<std::string> split_at(const std::string& text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0, stop = 0; stop != std::string::npos; start = stop + 1) {
    stop = text.find(separator, start);
    parts.push_back(boost::trim_copy(text.substr(start, stop - start)));
  }
  return parts;
}

std::string shell_command(const std::vector<std::string>& words) {
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    const bool plain = !word.empty() && std::all_of(word.begin(), word.end(), [](unsigned char c) {
      return std::isalnum(c) != 0 ||
             std::string_view("_-+=/.,:").find(static_cast<char>(c)) != std::string_view::npos;
    });
    quoted.push_back(plain ? word : "'" + boost::replace_all_copy(word, "'", "'\\''") + "'");
  }
  return fmt::format("{}", fmt::join(quoted, " "));
}

}  // namespace pixbench
