#include <algorithm>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/exit_status.h"
#include "harness/base/text.h"
#include "harness/cases/parameters.h"
#include "harness/cases/value_parsing.h"
#include "harness/cli/command.h"
#include "harness/cli/console.h"
#include "harness/cli/scope_flags.h"
#include "harness/measure/resolved_selection.h"
#include "harness/model/field_json.h"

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

Json as_json(const ResolvedSelection& selected) {
  Json listing{
      {"variants", Json::array()}, {"cases", Json::array()}, {"left_out", selected.left_out()}};
  for (const VariantInfo& variant : selected.variants()) {
    const std::string reason = why_unavailable(variant);
    Json knobs = Json::array();
    for (const Knob& knob : variant.knobs)
      knobs.push_back({{"name", knob.name}, {"values", knob.values}, {"help", knob.help}});
    listing["variants"].push_back(
        {{"name", variant.name},
         {"idea", variant.idea},
         {"available", reason.empty()},
         {"reason", reason.empty() ? Json() : Json(reason)},
         {"role", role_names.at(static_cast<std::size_t>(variant.role))},
         {"types", variant.types.empty() ? selected.catalog().find_suite(variant.algorithm())->types
                                         : variant.types},
         {"isas", variant.runnable_isas()},
         {"knobs", knobs},
         {"devices", variant.devices},
         {"timed", variant.timed},
         {"worker", selected.worker_of(variant.name).description.name}});
  }
  for (const Case& the_case : selected.cases()) listing["cases"].push_back(the_case.label());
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

std::string as_text(const ResolvedSelection& selected) {
  std::string text;
  for (const SuiteInfo& suite : selected.catalog().algorithms) {
    const std::vector<const VariantInfo*> variants = selected.variants_of(suite.name);
    if (variants.empty()) continue;
    text += fmt::format("{} ({}): {}\n", suite.name, fmt::join(type_names(suite.types), ", "),
                        suite.summary);
    for (const ParameterInfo& parameter : suite.parameters)
      text += describe_parameter(parameter, suite);
    for (const VariantInfo* variant : variants) {
      text += fmt::format("  {}\n      {}\n", variant->name, variant->idea);
      for (const Knob& knob : variant->knobs)
        text += fmt::format("      --knob {}: {} ({})\n", knob.name, knob.help,
                            fmt::join(knob.values, ", "));
      if (!variant->timed) text += "      for check and apply only\n";
      if (const std::string reason = why_unavailable(*variant); !reason.empty())
        text += fmt::format("      cannot run here: {}\n", reason);
    }
    for (const Case& the_case : selected.cases()) {
      if (the_case.algorithm == suite.name) text += fmt::format("  case {}\n", the_case.label());
    }
    text += "\n";
  }
  for (const auto& [backend, reason] : selected.left_out())
    text += fmt::format("Left out of this build: {}, as {}\n", backend, reason);
  return text + fmt::format("{}, {}.\n", counted(std::ssize(selected.variants()), "variant"),
                            counted(std::ssize(selected.cases()), "case"));
}

class ListCommand : public Command {
 public:
  void declare_flags(CLI::App& app) override {
    scope_flags_.add_all(app);
    app.add_flag("--json", json_, "Print JSON");
  }

  void read_flags(const CLI::App& /*app*/, const std::vector<std::string>& /*typed*/) override {
    scope_ = scope_flags_.read();
  }

  [[nodiscard]] const Scope* scope() const override { return &scope_; }

  int execute() override {
    ConsoleProgress progress;
    const ResolvedSelection selected(scope_, Purpose::listing, progress);
    fmt::print("{}", json_ ? json_text(as_json(selected), 2) + "\n" : printable(as_text(selected)));
    return exit_status::fine;
  }

 private:
  ScopeFlags scope_flags_;
  bool json_ = false;
  Scope scope_;
};

}  // namespace

std::unique_ptr<Command> make_list_command() { return std::make_unique<ListCommand>(); }

}  // namespace pixbench
