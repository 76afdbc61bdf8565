#pragma once

#include <string>
#include <vector>

#include <pixbench/suite.h>

#include "harness/base/param_text.h"

namespace pixbench {

/// Returns the allowed values as text, such as "0 to 255".
std::string range_text(const ParameterInfo& parameter);

/// Reads what a user typed. Throws `InputError`, with the range, if the parameter cannot take it.
ParamValue parse_param(const ParameterInfo& parameter, const std::string& text);

/// Returns null if the suite has no parameter of that name.
const ParameterInfo* find_parameter(const SuiteInfo& suite, const std::string& name);

/// Returns the `values` that apply to `type`, validated and converted to their declared kinds.
ParamValues params_for_type(const SuiteInfo& suite, PixelType type, const ParamValues& values);

/// Returns the names of the `values` that differ from their defaults.
std::vector<std::string> changed_params(const SuiteInfo& suite, PixelType type,
                                        const ParamValues& values);

/// Returns the result of `params_for_type`, plus the default of each parameter that is missing.
ParamValues complete_params(const SuiteInfo& suite, PixelType type, const ParamValues& values);

}  // namespace pixbench
