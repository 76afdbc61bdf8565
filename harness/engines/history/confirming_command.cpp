#include "harness/engines/history/confirming_command.h"

#include <fmt/format.h>

#include "datasets/recipes.h"
#include "harness/base/param_text.h"
#include "harness/base/text.h"
#include "harness/cases/selection.h"
#include "harness/cases/value_parsing.h"

namespace pixbench {

std::string confirming_command(const Series& series, const std::string& good,
                               const std::string& bad) {
  const Result& subject = series.subject;
  const Shape& shape = subject.shape;
  std::vector<std::string> words{"scripts/gate", good};
  if (series.build) {
    words = {"pixbench", "gate", "--base-rev", good, "--build", series.build->command};
    for (const std::string& path : series.build->paths)
      words.insert(words.end(), {"--candidate", path});
  }
  words.push_back(subject.variant);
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
  return shell_command({"git", "switch", "--detach", bad}) + " && " + shell_command(words);
}

}  // namespace pixbench
