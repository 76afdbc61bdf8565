#include "harness/engines/gate/rule_changes.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cases/parameters.h"
#include "harness/measure/check_sentence.h"

namespace pixbench {
namespace {

bool accepts_less(const ParameterInfo& older, const ParameterInfo& newer) {
  return newer.kind != older.kind || newer.min > older.min || newer.max < older.max ||
         std::any_of(older.choices.begin(), older.choices.end(), [&](const std::string& choice) {
           return std::count(newer.choices.begin(), newer.choices.end(), choice) == 0;
         });
}

void add_parameter_changes(const ParameterInfo& older, const SuiteInfo& suite, Sentences& changes) {
  const ParameterInfo* newer = find_parameter(suite, older.name);
  if (newer == nullptr) {
    changes.push_back(fmt::format("{} no longer has the parameter {}.", suite.name, older.name));
    return;
  }
  if (accepts_less(older, *newer))
    changes.push_back(fmt::format("The parameter {} of {} now takes {}, not {}.", older.name,
                                  suite.name, range_text(*newer), range_text(older)));
  for (const auto& [type, value] : older.defaults) {
    const auto now = newer->defaults.find(type);
    if (now != newer->defaults.end() && now->second != value)
      changes.push_back(fmt::format("The default of {} in {} went from {} to {}.", older.name,
                                    suite.name, param_text(value), param_text(now->second)));
  }
}

std::string place_text(const VariantInfo& variant) {
  if (variant.distributed) return "the ranks of a job";
  return variant.device.empty() ? "the CPU" : "the device " + variant.device;
}

bool have_same_reach(const Plan& older, const Plan& newer) {
  return !older.reach || !newer.reach ||
         std::tie(older.reach->rows, older.reach->period) ==
             std::tie(newer.reach->rows, newer.reach->period);
}

std::string algorithm_on_type(const Case& the_case) {
  return fmt::format("{} on {}", the_case.algorithm, type_name(the_case.shape.type));
}

}  // namespace

Sentences suite_changes(const SuiteInfo& older, const SuiteInfo& newer) {
  Sentences changes;
  if (older.revision != newer.revision)
    changes.push_back(fmt::format(
        "The revision of {} went from {} to {}, so its times are not compared, and only the "
        "candidate's own reference checks it.",
        newer.name, older.revision, newer.revision));
  for (const PixelType type : older.types) {
    if (std::count(newer.types.begin(), newer.types.end(), type) == 0)
      changes.push_back(fmt::format("{} no longer has a {} form.", newer.name, type_name(type)));
  }
  if (newer.planes != 0 && newer.planes != older.planes)
    changes.push_back(fmt::format("{} now takes only images with a plane count of {}.", newer.name,
                                  newer.planes));
  if (newer.reference_kind == ReferenceKind::none && older.reference_kind != ReferenceKind::none)
    changes.push_back(fmt::format("{} no longer has a reference.", newer.name));
  if (newer.domain < older.domain)
    changes.push_back(fmt::format("{} is no longer defined for {}.", newer.name,
                                  newer.domain == Domain::finite ? "infinities" : "NaN"));
  for (const ParameterInfo& parameter : older.parameters)
    add_parameter_changes(parameter, newer, changes);
  return changes;
}

Sentences variant_changes(const VariantInfo& older, const VariantInfo& newer) {
  const auto role = [](const VariantInfo& variant) {
    return role_names.at(static_cast<std::size_t>(variant.role));
  };
  Sentences changes;
  if (older.role != newer.role)
    changes.push_back(
        fmt::format("The role of {} went from {} to {}.", newer.name, role(older), role(newer)));
  if (!older.runs_like(newer))
    changes.push_back(fmt::format("{} moved from {} to {}, so its times are not compared.",
                                  newer.name, place_text(older), place_text(newer)));
  return changes;
}

std::string variant_removal(const VariantInfo& removed, const std::vector<std::string>& added) {
  std::vector<std::string> successors;
  std::copy_if(
      added.begin(), added.end(), std::back_inserter(successors),
      [&](const std::string& name) { return name.starts_with(removed.algorithm() + "/"); });
  if (successors.empty()) return fmt::format("The variant {} was removed.", removed.name);
  return fmt::format(
      "The variant {} was removed or renamed, and {} {} new. --pair OLD=NEW compares two names.",
      removed.name, fmt::join(successors, ", "), successors.size() == 1 ? "is" : "are");
}

bool have_same_buffers(const Plan& older, const Plan& newer) {
  const auto is_alike = [&](const Port& was, const Port& is) {
    return was.shape == is.shape && older.options_of(was).origin == newer.options_of(is).origin;
  };
  return std::ranges::equal(older.inputs, newer.inputs, is_alike) &&
         std::ranges::equal(older.outputs, newer.outputs, is_alike);
}

bool check_alike(const Plan& older, const Plan& newer) {
  const auto fields = [](const Tolerance& tolerance) {
    return std::tie(tolerance.absolute, tolerance.input_share, tolerance.bitwise,
                    tolerance.relative, tolerance.outliers);
  };
  return have_same_buffers(older, newer) && have_same_reach(older, newer) &&
         fields(older.tolerance) == fields(newer.tolerance);
}

bool is_wider(const Tolerance& newer, const Tolerance& older) {
  return newer.absolute > older.absolute || newer.input_share > older.input_share ||
         newer.relative > older.relative || newer.outliers > older.outliers ||
         (older.bitwise && !newer.bitwise);
}

Sentences plan_changes(const Plan& older, const Case& newer) {
  Sentences changes;
  if (!have_same_buffers(older, newer.plan))
    changes.push_back(
        fmt::format("The inputs or outputs of {} have other shapes.", algorithm_on_type(newer)));
  const Tolerance& was = older.tolerance;
  const Tolerance& is = newer.plan.tolerance;
  if (is_wider(is, was))
    changes.push_back(fmt::format("The tolerance of {} widened from {} to {}.",
                                  algorithm_on_type(newer), tolerance_text(was),
                                  tolerance_text(is)));
  if (!have_same_reach(older, newer.plan))
    changes.push_back(fmt::format("The row reach of {}, by which ranks check their bands, changed.",
                                  algorithm_on_type(newer)));
  return changes;
}

Sentences reference_changes(const Workload& older, const Workload& newer, const Case& the_case) {
  // References differ on different inputs, whether they changed or not.
  if (older.input_hash() != newer.input_hash())
    return {fmt::format("The given inputs of {} changed, so both sides run on the base's.",
                        algorithm_on_type(the_case))};
  const Bound exact{0, older.plan().tolerance.bitwise};
  for (std::size_t i = 0; i < older.plan().outputs.size(); ++i) {
    if (older.expected()->compare(i, newer.expected()->image(i).view(), 0, exact).wrong > 0)
      return {fmt::format("The reference of {} changed: it gives other pixels than the base's.",
                          algorithm_on_type(the_case))};
  }
  return {};
}

}  // namespace pixbench
