#include "reports/text.h"

#include <algorithm>
#include <cmath>
#include <memory>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <glib.h>
#include <xxhash.h>

namespace pixbench {

std::string printable(std::string text) {
  const auto is_control = [](unsigned char c) {
    return (c < ' ' && c != '\n' && c != '\t') || c == 0x7f;
  };
  std::replace_if(text.begin(), text.end(), is_control, '?');
  const std::unique_ptr<char, decltype(&g_free)> valid(
      g_utf8_make_valid(text.data(), std::ssize(text)), g_free);
  return valid.get();
}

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

std::string change_text(double ratio) {
  const double percent = 100 * (ratio - 1);
  return fmt::format("{:+.{}f}%", percent, percent < 99.95 ? 1 : 0);
}

std::string duration_text(double seconds) {
  return seconds < 100 ? fmt::format("{:.0f} s", std::ceil(seconds))
                       : fmt::format("{:.0f} min", seconds / 60);
}

std::string hash_text(const std::string& content) {
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

TextTable::TextTable(const std::vector<std::string>& headings) : rows_(1) {
  for (const std::string& heading : headings) {
    to_the_right_.push_back(heading.starts_with('>'));
    rows_.front().push_back(heading.substr(to_the_right_.back() ? 1 : 0));
  }
}

std::string TextTable::text() const {
  const auto characters = [](const std::string& utf8) -> std::size_t {
    return std::count_if(utf8.begin(), utf8.end(),
                         [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
  };
  const auto runs_on = [&](const auto& row, std::size_t column) {
    return column + 1 == row.size() &&
           (row.size() < to_the_right_.size() || !to_the_right_[column]);
  };
  std::vector<std::size_t> widths(to_the_right_.size());
  for (const auto& row : rows_) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (!runs_on(row, column)) widths[column] = std::max(widths[column], characters(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows_) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string gap(runs_on(row, column) ? 0 : widths[column] - characters(row[column]),
                            ' ');
      line += (to_the_right_[column] ? gap + row[column] : row[column] + gap) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return printable(text);
}

}  // namespace pixbench
