#pragma once

#include <string>

#include <pixbench/suite.h>

#include "reports/param_text.h"

namespace pixbench {

/// As "0 to 255".
std::string range_text(const ParameterInfo& parameter);

/// Reads what a user typed. Throws `InputError`, with the range, if the parameter cannot take it.
ParamValue parse_param(const ParameterInfo& parameter, const std::string& text);

/// Null if the suite has none of that name.
const ParameterInfo* find_parameter(const SuiteInfo& suite, const std::string& name);

/// Those of `values` that `type` has, validated, and of the declared kinds.
ParamValues params_for_type(const SuiteInfo& suite, PixelType type, const ParamValues& values);

/// The names of those of `values` that differ from their defaults.
std::vector<std::string> changed_params(const SuiteInfo& suite, PixelType type,
                                        const ParamValues& values);

/// As `params_for_type`, with defaults for the rest.
ParamValues complete_params(const SuiteInfo& suite, PixelType type, const ParamValues& values);

}  // namespace pixbench
