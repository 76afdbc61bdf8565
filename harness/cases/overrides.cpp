#include "harness/cases/overrides.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/cases/names.h"
#include "harness/cases/parameters.h"

namespace pixbench {
namespace {

bool has(const std::vector<PixelType>& types, PixelType type) {
  return std::find(types.begin(), types.end(), type) != types.end();
}

/// A sweep may hold parameters that suit only its own types. So a requested type goes to the sweeps
/// that already list it, or to every sweep if none does.
void override_types(const SuiteInfo& suite, std::vector<Sweep>& sweeps,
                    const std::vector<PixelType>& asked) {
  std::vector<PixelType> covered;
  for (Sweep& sweep : sweeps) {
    if (sweep.types.empty()) sweep.types = suite.types;
    covered.insert(covered.end(), sweep.types.begin(), sweep.types.end());
  }
  if (asked.empty()) return;
  for (Sweep& sweep : sweeps) {
    std::vector<PixelType> kept;
    for (const PixelType type : asked) {
      if (has(suite.types, type) && (has(sweep.types, type) || !has(covered, type)))
        kept.push_back(type);
    }
    sweep.types = kept;
  }
  std::erase_if(sweeps, [](const Sweep& sweep) { return sweep.types.empty(); });
}

using SweptParams = std::map<std::string, std::vector<ParamValue>>;

SweptParams read_settings(const SuiteInfo& suite, const Selection& selection) {
  SweptParams swept;
  for (const auto& [name, text] : selection.settings) {
    const ParameterInfo* parameter = find_parameter(suite, name);
    if (parameter == nullptr) continue;
    try {
      swept[parameter->name].push_back(parse_param(*parameter, text));
    } catch (const InputError& error) {
      throw InputError(suite.name + ": " + error.what());
    }
  }
  return swept;
}

void override_params(Sweep& sweep, const SweptParams& swept) {
  for (const auto& [name, values] : swept) {
    require_few_enough(static_cast<double>(sweep.params.size() * values.size()));
    std::vector<ParamValues> crossed;
    for (ParamValues params : sweep.params) {
      for (const ParamValue& value : values) {
        params[name] = value;
        crossed.push_back(params);
      }
    }
    sweep.params = crossed;
  }
}

}  // namespace

void require_few_enough(double cases) {
  constexpr int most_cases = 100'000;
  if (cases > most_cases)
    throw InputError(fmt::format("more than {} cases of one algorithm are selected", most_cases));
}

void require_known_settings(const std::vector<const SuiteInfo*>& suites,
                            const Selection& selection) {
  std::vector<std::string> names;
  for (const SuiteInfo* suite : suites) {
    for (const ParameterInfo& parameter : suite->parameters) names.push_back(parameter.name);
  }
  for (const auto& setting : selection.settings) {
    const auto has_it = [&](const SuiteInfo* suite) {
      return find_parameter(*suite, setting.first) != nullptr;
    };
    if (std::none_of(suites.begin(), suites.end(), has_it)) {
      throw unknown_name("parameter of the selected algorithms", setting.first, names);
    }
  }
}

std::vector<Sweep> apply_overrides(const SuiteInfo& suite, std::vector<Sweep> sweeps,
                                   const Selection& selection) {
  const SweptParams swept = read_settings(suite, selection);
  override_types(suite, sweeps, selection.types);
  for (Sweep& sweep : sweeps) {
    override_params(sweep, swept);
    if (!selection.sizes.empty()) sweep.sizes = selection.sizes;
    if (!selection.datasets.empty() || !selection.images.empty())
      sweep.datasets = selection.datasets;
    if (!selection.threads.empty()) sweep.threads = selection.threads;
    if (!selection.ranks.empty()) sweep.ranks = selection.ranks;
    for (Layout& layout : sweep.layouts) {
      layout = {selection.pad.value_or(layout.pad), selection.offset.value_or(layout.offset)};
    }
  }
  return sweeps;
}

}  // namespace pixbench
