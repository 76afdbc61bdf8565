#include "harness/backends/halide/scalar_parameters.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include <fmt/format.h>

#include "harness/cases/parameters.h"

namespace pixbench {
namespace {

ParameterInfo parameter_for(const halide_filter_argument_t& scalar) {
  const halide_type_t type = scalar.type;
  if (type.code == halide_type_handle || type.code == halide_type_bfloat)
    throw InputError(fmt::format(
        "the input {} is a pointer or a bfloat, which pixbench cannot supply", scalar.name));
  ParameterInfo parameter{scalar.name, "A scalar input of the generator."};
  if (type.code == halide_type_float) {
    parameter.kind = ParamKind::real;
    parameter.max =
        type.bits == 64 ? std::numeric_limits<double>::max() : std::numeric_limits<float>::max();
    parameter.min = -parameter.max;
  } else {
    // A whole parameter is an int.
    const bool is_signed = type.code == halide_type_int;
    parameter.max = std::ldexp(1, std::min(type.bits - (is_signed ? 1 : 0), 31)) - 1;
    parameter.min = is_signed ? -parameter.max - 1 : 0;
  }
  if (scalar.scalar_min != nullptr)
    parameter.min = std::max(parameter.min, number_in(*scalar.scalar_min, type));
  if (scalar.scalar_max != nullptr)
    parameter.max = std::min(parameter.max, number_in(*scalar.scalar_max, type));
  return parameter;
}

double default_of(const halide_filter_argument_t& scalar, const SuiteFile& given) {
  if (const auto input = given.inputs.find(scalar.name); input != given.inputs.end()) {
    const std::vector<double>& values = input->second.options.values;
    if (values.size() != 1)
      throw InputError(fmt::format("{} is a scalar, and takes one number", scalar.name));
    return values.front();
  }
  for (const halide_scalar_value_t* known : {scalar.scalar_estimate, scalar.scalar_def}) {
    if (known != nullptr) return number_in(*known, scalar.type);
  }
  throw InputError(fmt::format(
      "the input {0} has neither an estimate nor a default, so build with --set {0}=VALUE",
      scalar.name));
}

}  // namespace

ScalarParameters scalar_parameters(const halide_filter_metadata_t& metadata,
                                   const SuiteFile& given) {
  ScalarParameters scalars;
  for (const halide_filter_argument_t& argument : arguments_of(metadata)) {
    if (argument.kind != halide_argument_kind_input_scalar) continue;
    const ParameterInfo& parameter = scalars.parameters.emplace_back(parameter_for(argument));
    scalars.defaults[parameter.name] =
        parse_param(parameter, fmt::to_string(default_of(argument, given)));
  }
  return scalars;
}

}  // namespace pixbench
