#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/cases/selection.h"

namespace pixbench {

/// The workers, variants and cases that a command is to work on.
struct Scope {
  Selection selection;
  /// Empty means the workers beside the driver.
  std::vector<std::string> workers;
  /// The limit on one call of a variant.
  std::optional<double> timeout_s;
  /// The bits in use in a 16-bit image file.
  std::optional<int> bits;
  /// The interpreter of Python workers. Empty means the usual one.
  std::string python;
};

}  // namespace pixbench
