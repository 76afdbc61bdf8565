#pragma once

// Makes a suite and its variants from a Halide generator that knows nothing of pixbench.

#include <string>
#include <vector>

#include <pixbench/halide_variant.h>

#include "harness/backends/halide/suite_file.h"

namespace pixbench {

struct CompiledGenerator {
  std::string name;
  SuiteFile given;
  /// The reference comes first, and the generator's own schedule next. A variant without pipelines
  /// could not be compiled, and its `idea` says why.
  std::vector<HalideVariant> variants;
  /// These four mean what they do in a `GeneratorTable`.
  double operations_per_value = 0;
  int float_bits = 0;
  bool has_thresholds = false;
  double terms_per_value = 0;
};

/// Throws `InputError`.
void register_generator(const CompiledGenerator& generator);

}  // namespace pixbench
