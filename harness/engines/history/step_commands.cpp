#include "harness/engines/history/step_commands.h"

#include <fmt/format.h>

#include "datasets/recipes.h"
#include "harness/base/param_text.h"
#include "harness/base/text.h"
#include "harness/cases/selection.h"
#include "harness/cases/value_parsing.h"

namespace pixbench {

namespace {

constexpr const char* build_placeholder = "YOUR BUILD COMMAND";
constexpr const char* benchmark_placeholder = "YOUR BENCHMARK EXECUTABLE";

bool can_be_gated(const Series& series, const std::string& good, const std::string& bad) {
  return series.subject.role != "reference" && !good.empty() && !bad.empty() && good != bad;
}

void add_build_flags(const BuildRecipe& build, std::vector<std::string>& words) {
  words.insert(words.end(), {"--build", build.command});
  for (const std::string& path : build.paths) words.insert(words.end(), {"--candidate", path});
}

void add_case_flags(const Series& series, std::vector<std::string>& words) {
  const Result& subject = series.subject;
  const Shape& shape = subject.shape;
  words.push_back(subject.variant);
  if (subject.imported()) {
    words.emplace_back("--gbench");
    return;
  }
  const auto add = [&](const char* flag, const auto& value) {
    words.insert(words.end(), {flag, fmt::format("{}", value)});
  };
  add("--type", type_name(shape.type));
  add("--size", fmt::format("{}x{}x{}", shape.width, shape.height, shape.planes));
  for (const auto& [name, value] : subject.params) add("--set", name + "=" + param_text(value));
  add(find_dataset(subject.dataset) != nullptr ? "--dataset" : "--image", subject.dataset);
  if (series.seed != Selection{}.seed) add("--seed", series.seed);
  if (subject.threads) add("--threads", threads_text(*subject.threads));
  if (subject.ranks) add("--ranks", std::to_string(*subject.ranks));
  if (subject.isa_asked) add("--isa", *subject.isa_asked);
  for (const auto& [name, value] : subject.knobs_given)
    add("--knob", fmt::format("{}={}", name, value));
  if (subject.device) add("--device", *subject.device);
  if ((subject.cache == "cold") != subject.device.has_value()) add("--cache", subject.cache);
}

}  // namespace

std::string confirming_command(const Series& series, const std::string& good,
                               const std::string& bad) {
  if (!can_be_gated(series, good, bad) || (series.subject.imported() && !series.build)) return "";
  std::vector<std::string> words{"scripts/gate", good};
  if (series.build) {
    words = {"pixbench", "gate", "--base-rev", good};
    add_build_flags(*series.build, words);
  }
  add_case_flags(series, words);
  return shell_command({"git", "switch", "--detach", bad}) + " && " + shell_command(words);
}

std::string bisecting_command(const Series& series, const std::string& good, const std::string& bad,
                              double ratio, bool is_creep) {
  if (!can_be_gated(series, good, bad)) return "";
  BuildRecipe placeholder{build_placeholder};
  if (series.subject.imported()) placeholder.paths = {benchmark_placeholder};
  std::vector<std::string> words{"pixbench", "bisect", good, bad};
  add_build_flags(series.build.value_or(placeholder), words);
  add_case_flags(series, words);
  if (is_creep) words.insert(words.end(), {"--threshold", "0.5"});
  if (ratio < 1) words.emplace_back("--faster");
  return shell_command(words);
}

}  // namespace pixbench
