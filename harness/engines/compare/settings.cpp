#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixbench/error.h>

#include "harness/base/text.h"
#include "harness/cases/value_parsing.h"
#include "harness/engines/compare/compare_engine.h"
#include "harness/engines/compare/stages.h"

namespace pixbench {
namespace {

/// Something that the user asks for in a run, and that is part of its cases.
struct Setting {
  /// This is its flag, and its name in a case's label.
  const char* flag;
  const char* title;
  bool Across::*asked;
  std::string (*value_of)(const Result&);
  void (*clear)(Result&);
};

constexpr std::array<Setting, 2> settings_to_line_up{{
    {"threads", threads_setting, &Across::threads,
     [](const Result& result) { return threads_text(result.threads.value_or(1)); },
     [](Result& result) { result.threads = all_threads; }},
    {"isa", "Instruction set asked for", &Across::isa,
     [](const Result& result) { return result.isa_asked.value_or("the best"); },
     [](Result& result) { result.isa_asked.reset(); }},
}};

std::string without_setting(std::string label, const Setting& setting) {
  const std::size_t start = label.rfind(fmt::format("/{}=", setting.flag));
  if (start != std::string::npos) label.erase(start, label.find('/', start + 1) - start);
  return label;
}

/// Returns each run's one value, or nothing if a run has several.
std::vector<std::string> values_in(const std::vector<LabelledRun>& runs, const Setting& setting,
                                   bool is_asked) {
  std::vector<std::string> values;
  for (const LabelledRun& each : runs) {
    std::set<std::string> own;
    for (const Result& result : each.run.results) {
      if (result.threads && !result.imported()) own.insert(setting.value_of(result));
    }
    if (own.size() > 1 && is_asked)
      throw InputError(fmt::format("--across {0} needs one --{0} in each run, and {1} has {2}",
                                   setting.flag, each.label, fmt::join(own, " and ")));
    if (own.size() != 1) return {};
    values.push_back(*own.begin());
  }
  return values;
}

}  // namespace

std::string without_settings(const std::string& label) {
  return without_setting(without_setting(label, settings_to_line_up[0]), settings_to_line_up[1]);
}

std::vector<Difference> line_up_settings(std::vector<LabelledRun>& runs, Across asked) {
  const bool has_one_cpu = std::all_of(runs.begin(), runs.end(), [&](const LabelledRun& each) {
    return each.run.machine.cpu == runs.front().run.machine.cpu;
  });
  std::vector<Difference> lined_up;
  for (const Setting& setting : settings_to_line_up) {
    if (!has_one_cpu && !(asked.*setting.asked)) continue;
    const std::vector<std::string> values = values_in(runs, setting, asked.*setting.asked);
    if (std::set(values.begin(), values.end()).size() < 2) continue;
    lined_up.push_back({setting.title, values});
    for (LabelledRun& each : runs) {
      for (Result& result : each.run.results) {
        if (result.threads) setting.clear(result);
        result.case_label = without_setting(result.case_label, setting);
      }
    }
  }
  return lined_up;
}

}  // namespace pixbench
