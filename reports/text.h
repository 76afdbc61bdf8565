#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace pixbench {

/// Valid UTF-8, without the control characters by which a file name or a log could steer a
/// terminal.
std::string printable(std::string text);

/// Puts spaces before every line.
std::string indented(const std::string& text, int spaces);

/// As "1 case" or "3 cases".
std::string counted(std::int64_t count, const std::string& noun);

/// Three significant digits, and never an exponent.
std::string three_digits(double value);

/// As "1.23 ms".
std::string time_text(double seconds);

/// A ratio of times as "+5.2%".
std::string change_text(double ratio);

/// A rough wait, as "40 s" or "3 min".
std::string duration_text(double seconds);

/// XXH3 of 128 bits, in hexadecimal.
std::string hash_text(const std::string& content);

class TextTable {
 public:
  /// A heading that starts with `>` aligns its column to the right.
  explicit TextTable(const std::vector<std::string>& headings);

  /// The last cell of a row runs on over the columns that the row leaves out.
  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

  [[nodiscard]] std::string text() const;

 private:
  std::vector<bool> to_the_right_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace pixbench
