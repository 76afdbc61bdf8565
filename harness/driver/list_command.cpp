#include <fmt/format.h>

#include "harness/cases/parameters.h"
#include "harness/cases/spellings.h"
#include "harness/driver/fleet.h"
#include "harness/system/exit_status.h"
#include "reports/json_adapters.h"
#include "reports/text.h"

namespace pixbench {
namespace {

std::string why_unavailable(const VariantInfo& variant) {
  if (!variant.isas.empty() && variant.runnable_isas().empty())
    return "this CPU has none of its instruction sets";
  return variant.unavailable;
}

std::vector<std::string_view> type_names(const std::vector<PixelType>& types) {
  std::vector<std::string_view> names(types.size());
  std::transform(types.begin(), types.end(), names.begin(), type_name);
  return names;
}

Json as_json(const Fleet& fleet) {
  Json listing{
      {"variants", Json::array()}, {"cases", Json::array()}, {"left_out", fleet.left_out()}};
  for (const VariantInfo& variant : fleet.variants()) {
    const std::string reason = why_unavailable(variant);
    listing["variants"].push_back(
        {{"name", variant.name},
         {"idea", variant.idea},
         {"available", reason.empty()},
         {"reason", reason.empty() ? Json() : Json(reason)},
         {"role", role_names.at(static_cast<std::size_t>(variant.role))},
         {"types", variant.types.empty() ? fleet.catalog().find_suite(variant.algorithm())->types
                                         : variant.types},
         {"isas", variant.runnable_isas()},
         {"devices", variant.devices},
         {"timed", variant.timed},
         {"worker", fleet.worker_of(variant.name).description.name}});
  }
  for (const Case& the_case : fleet.cases()) listing["cases"].push_back(the_case.label());
  return listing;
}

std::string describe_parameter(const ParameterInfo& parameter, const SuiteInfo& suite) {
  std::vector<std::string> defaults;
  bool alike = parameter.defaults.size() == suite.types.size();
  for (const auto& [type, value] : parameter.defaults) {
    alike = alike && value == parameter.defaults.begin()->second;
    defaults.push_back(fmt::format("{} for {}", param_text(value), type_name(type)));
  }
  if (alike) defaults = {param_text(parameter.defaults.begin()->second)};
  if (alike && defaults.front().empty()) defaults = {"none"};
  return fmt::format("  --set {}: {} ({}; default {})\n", parameter.name, parameter.help,
                     range_text(parameter), fmt::join(defaults, ", "));
}

std::string as_text(const Fleet& fleet) {
  std::string text;
  for (const SuiteInfo& suite : fleet.catalog().algorithms) {
    const std::vector<const VariantInfo*> variants = fleet.variants_of(suite.name);
    if (variants.empty()) continue;
    text += fmt::format("{} ({}): {}\n", suite.name, fmt::join(type_names(suite.types), ", "),
                        suite.summary);
    for (const ParameterInfo& parameter : suite.parameters)
      text += describe_parameter(parameter, suite);
    for (const VariantInfo* variant : variants) {
      text += fmt::format("  {}\n      {}\n", variant->name, variant->idea);
      if (!variant->timed) text += "      for check and apply only\n";
      if (const std::string reason = why_unavailable(*variant); !reason.empty())
        text += fmt::format("      cannot run here: {}\n", reason);
    }
    for (const Case& the_case : fleet.cases()) {
      if (the_case.algorithm == suite.name) text += fmt::format("  case {}\n", the_case.label());
    }
    text += "\n";
  }
  for (const auto& [backend, reason] : fleet.left_out())
    text += fmt::format("Left out of this build: {}, as {}\n", backend, reason);
  return text + fmt::format("{}, {}.\n", counted(std::ssize(fleet.variants()), "variant"),
                            counted(std::ssize(fleet.cases()), "case"));
}

}  // namespace

int execute(const ListCommand& command) {
  const Fleet fleet(command.scope, Purpose::listing);
  fmt::print("{}", command.json ? json_text(as_json(fleet), 2) + "\n" : printable(as_text(fleet)));
  return exit_status::fine;
}

}  // namespace pixbench
