#include "reports/text_table.h"

#include <algorithm>

#include "harness/base/text.h"

namespace pixbench {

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
