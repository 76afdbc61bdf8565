#pragma once

// The TOML file that says what a generator's metadata cannot. docs/generators.md describes it.

#include <map>
#include <optional>
#include <string>

#include <pixbench/plan.h>
#include <pixbench/sweep.h>

namespace pixbench {

struct GivenInput {
  /// A scalar has one value.
  PortOptions options;
  /// The length of the innermost lists, or 0 if the values are not in lists of lists.
  std::int64_t row_length = 0;
};

struct SuiteFile {
  std::optional<Size> size;
  std::optional<double> tolerance;
  double absolute_tolerance = 0;
  std::optional<double> outliers;
  std::map<std::string, GivenInput> inputs;
};

/// `path` names the file in errors, and image files are relative to it. Throws `InputError`.
SuiteFile parse_suite_file(const std::string& text, const std::string& path);

}  // namespace pixbench
