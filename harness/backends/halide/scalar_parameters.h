#pragma once

#include <vector>

#include "harness/backends/halide/arguments.h"
#include "harness/backends/halide/suite_file.h"

namespace pixbench {

struct ScalarParameters {
  /// These lack their defaults, which are kept by pixel type.
  std::vector<ParameterInfo> parameters;
  ParamValues defaults;
};

/// Makes a parameter of each scalar input. Its default is the suite file's value, or else the
/// generator's estimate, or else its default. Throws `InputError` if there is none of them.
ScalarParameters scalar_parameters(const halide_filter_metadata_t& metadata,
                                   const SuiteFile& given);

}  // namespace pixbench
