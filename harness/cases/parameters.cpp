#include "harness/cases/parameters.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/cases/names.h"
#include "harness/cases/value_parsing.h"

namespace pixbench {

std::string range_text(const ParameterInfo& parameter) {
  if (parameter.kind == ParamKind::choice)
    return fmt::format("{}", fmt::join(parameter.choices, ", "));
  return fmt::format("{} to {}", parameter.min, parameter.max);
}

ParamValue parse_param(const ParameterInfo& parameter, const std::string& text) {
  const auto number = [&](const std::string& part) {
    const bool whole = parameter.kind == ParamKind::integer;
    const std::optional<double> value = parse_number(part);
    if (!value || *value < parameter.min || *value > parameter.max ||
        (whole && std::trunc(*value) != *value)) {
      const bool tried_a_sweep =
          parameter.kind != ParamKind::list && part.find(',') != std::string::npos;
      throw InputError(fmt::format(
          "{} must be a {}number from {}, not '{}'{}", parameter.name, whole ? "whole " : "",
          range_text(parameter), part,
          tried_a_sweep ? "; repeat --set to sweep, and write decimals with a point" : ""));
    }
    return *value;
  };
  switch (parameter.kind) {
    case ParamKind::integer:
      return static_cast<std::int64_t>(number(text));
    case ParamKind::real:
      return number(text);
    case ParamKind::choice:
      if (std::find(parameter.choices.begin(), parameter.choices.end(), text) ==
          parameter.choices.end()) {
        throw unknown_name(parameter.name, text, parameter.choices);
      }
      return text;
    case ParamKind::list:
      break;
  }
  std::vector<double> list;
  if (!text.empty()) {
    for (const std::string& part : split_at(text, ',')) list.push_back(number(part));
  }
  return list;
}

const ParameterInfo* find_parameter(const SuiteInfo& suite, const std::string& name) {
  for (const ParameterInfo& parameter : suite.parameters) {
    if (normalised_name(parameter.name) == normalised_name(name)) return &parameter;
  }
  return nullptr;
}

ParamValues params_for_type(const SuiteInfo& suite, PixelType type, const ParamValues& values) {
  ParamValues kept;
  for (const auto& [name, value] : values) {
    const ParameterInfo* parameter = find_parameter(suite, name);
    if (parameter == nullptr)
      throw InputError(fmt::format("{} has no parameter {}", suite.name, name));
    // Going through text lets a suite or a JSON file write 2 for 2.0.
    if (parameter->defaults.contains(type))
      kept[parameter->name] = parse_param(*parameter, param_text(value));
  }
  return kept;
}

std::vector<std::string> changed_params(const SuiteInfo& suite, PixelType type,
                                        const ParamValues& values) {
  std::vector<std::string> names;
  for (const auto& [name, value] : complete_params(suite, type, {})) {
    const auto given = values.find(name);
    if (given != values.end() && given->second != value) names.push_back(name);
  }
  return names;
}

ParamValues complete_params(const SuiteInfo& suite, PixelType type, const ParamValues& values) {
  ParamValues all = params_for_type(suite, type, values);
  for (const ParameterInfo& parameter : suite.parameters) {
    if (parameter.defaults.contains(type)) all.emplace(parameter.name, parameter.defaults.at(type));
  }
  return all;
}

}  // namespace pixbench
