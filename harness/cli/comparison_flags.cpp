#include "harness/cli/comparison_flags.h"

#include <algorithm>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "harness/cases/names.h"
#include "harness/cases/value_parsing.h"

namespace pixbench {
namespace {

const std::vector<std::string> sampler_choices(sampler_names.begin(), sampler_names.end());

Threshold parse_threshold(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  std::string number = text.substr(equals + 1);
  if (number.ends_with('%')) number.pop_back();
  const std::optional<double> percent = parse_number(boost::trim_copy(number));
  if (!percent || *percent < 0.01 || *percent > 10'000)
    throw InputError(
        fmt::format("--threshold takes [FILTER=]PERCENT, from 0.01 to 10000, not '{}'", text));
  return {equals == std::string::npos ? "*" : text.substr(0, equals), *percent / 100};
}

void refuse_case_flags(const CLI::App& app) {
  for (const char* flag :
       {"--pair",     "--preset",      "--type",   "--size",           "--set",
        "--threads",  "--isa",         "--device", "--dataset",        "--cache",
        "--require",  "--image",       "--bits",   "--worker",         "--ranks",
        "--launcher", "--dump-source", "--knob",   "--candidate-knob", "--tuning",
        "--python",   "--base-python", "--builtin"}) {
    if (app.get_option_no_throw(flag) != nullptr && app.count(flag) > 0)
      throw InputError(fmt::format(
          "{} does not go with --gbench: the executables choose their own cases", flag));
  }
}

}  // namespace

void ComparisonFlags::add(CLI::App& app, const std::string& candidate_help) {
  add_repeating(app, "--candidate", candidates_, "PATH", candidate_help);
  app.add_flag("--gbench", gbench_, "The builds are Google Benchmark executables");
  app.add_option("--min-time", min_time_, "With --gbench, the least time of a repetition (0.001)")
      ->option_text("SECONDS");
  suggest(add_repeating(app, "--threshold", thresholds_, "[FILTER=]PERCENT",
                        "The least slowdown that counts (2, or 5 with --gbench)"),
          {variant_suggestion});
  app.add_flag("--no-explain", no_explain_, "Do not profile what got slower");
  app.add_option("--explain-budget", explain_budget_,
                 "The most time for explanations; one case may take 14% of it (60)")
      ->option_text("SECONDS");
  add_sampler_flag(app, sampler_);
  scope_flags_.add_all(app);
  scope_flags_.add_timeout(app);
}

void ComparisonFlags::read(const CLI::App& app, GateOptions& options) const {
  for (const std::string& text : thresholds_) options.thresholds.push_back(parse_threshold(text));
  // A threshold with a filter wins over one without, whatever their order.
  std::stable_partition(options.thresholds.begin(), options.thresholds.end(),
                        [](const Threshold& each) { return each.filter == "*"; });
  options.gbench = gbench_;
  if (min_time_) options.min_time_s = parse_seconds("--min-time", *min_time_);
  if (min_time_ && !gbench_) throw InputError("--min-time is only for --gbench");
  if (gbench_) refuse_case_flags(app);
  ExplanationOptions explaining{.sampler = parse_sampler(sampler_)};
  if (explain_budget_) explaining.budget_s = parse_seconds("--explain-budget", *explain_budget_);
  if (!no_explain_) options.explaining = explaining;
  Scope& scope = options.scope = scope_flags_.read();
  scope.workers.insert(scope.workers.end(), candidates_.begin(), candidates_.end());
}

void add_sampler_flag(CLI::App& app, std::optional<std::string>& text) {
  suggest(
      app.add_option("--sampler", text, "perf, or timer for a signal (perf where it is allowed)"),
      sampler_choices)
      ->option_text("NAME");
}

std::optional<SamplerKind> parse_sampler(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  const auto found = std::find(sampler_choices.begin(), sampler_choices.end(), *text);
  if (found == sampler_choices.end()) throw unknown_name("sampler", *text, sampler_choices);
  return static_cast<SamplerKind>(found - sampler_choices.begin());
}

}  // namespace pixbench
