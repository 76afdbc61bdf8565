#pragma once

#include <string>
#include <utility>
#include <vector>

namespace pixbench {

/// A table for the terminal, whose columns are as wide as their widest cell.
class TextTable {
 public:
  /// A heading that starts with `>` aligns its column to the right.
  explicit TextTable(const std::vector<std::string>& headings);

  /// If a row has too few cells, its last cell spans the remaining columns.
  void add(std::vector<std::string> cells) { rows_.push_back(std::move(cells)); }

  [[nodiscard]] std::string text() const;

 private:
  std::vector<bool> to_the_right_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace pixbench
