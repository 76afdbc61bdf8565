#include "harness/engines/gate/gate_options.h"

#include <cerrno>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/cases/names.h"

namespace pixbench {
namespace {

double threshold_without_flags(const GateOptions& options) {
  return options.gbench ? default_benchmark_threshold : default_threshold;
}

}  // namespace

Verdict begin_verdict(const GateOptions& options, const std::string& variant) {
  Verdict verdict{.base_variant = variant,
                  .threshold = threshold_without_flags(options),
                  .slowdown_accepted = matches_any(options.accepted, variant) ||
                                       matches_any(options.accepted_if_present, variant)};
  for (const Threshold& threshold : options.thresholds) {
    if (matches_filter(threshold.filter, variant)) verdict.threshold = threshold.share;
  }
  return verdict;
}

std::string rerun_command(const GateOptions& options, const Verdict& verdict,
                          std::vector<std::string> selection) {
  std::vector<std::string> words = std::move(selection);
  if (verdict.threshold != threshold_without_flags(options))
    words.insert(words.end(), {"--threshold", fmt::format("{:g}", verdict.threshold * 100)});
  if (options.strict) words.emplace_back("--strict");
  if (options.traffic) words.emplace_back("--traffic");
  if (!options.scope.python.empty()) words.insert(words.end(), {"--python", options.scope.python});
  if (options.base_python) words.insert(words.end(), {"--base-python", *options.base_python});
  if (options.rerun_as) return *options.rerun_as + " " + shell_command(words);
  words.insert(words.begin(), {program_invocation_name, "gate"});
  for (const std::string& path : options.base) words.insert(words.end(), {"--base", path});
  for (const std::string& path : options.scope.workers)
    words.insert(words.end(), {"--candidate", path});
  return shell_command(words);
}

std::vector<std::string> unused_acceptances(const GateOptions& options,
                                            const std::vector<std::string>& names) {
  std::vector<std::string> warnings;
  for (const std::string& filter : options.accepted_if_present) {
    if (!matches_some(filter, names))
      warnings.push_back(
          fmt::format("the acceptance of '{}' matches no variant of either build", filter));
  }
  return warnings;
}

}  // namespace pixbench
