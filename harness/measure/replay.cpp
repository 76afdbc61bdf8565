#include "harness/measure/replay.h"

#include <cerrno>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/cases/parameters.h"
#include "harness/cases/value_parsing.h"

namespace pixbench {

std::vector<std::string> case_flags(const Scope& scope, const Case& the_case,
                                    const Execution& execution) {
  std::vector<std::string> words;
  const auto add = [&](const char* flag, const auto& value) {
    words.emplace_back(flag);
    words.push_back(fmt::format("{}", value));
  };
  const Shape& shape = the_case.shape;
  add("--type", type_name(shape.type));
  // Always state the planes for an image file, which would otherwise use its own number.
  add("--size", the_case.image ? fmt::format("{}x{}x{}", shape.width, shape.height, shape.planes)
                               : the_case.size_text());
  for (const auto& [name, value] : the_case.params) {
    const std::string text = param_text(value);
    if (!text.empty() || the_case.named_params.contains(name))
      add("--set", fmt::format("{}={}", name, text));
  }
  if (the_case.image) {
    add("--image", the_case.image->path);
    if (scope.bits && the_case.image->shape.type == PixelType::u16) add("--bits", *scope.bits);
  } else {
    add("--dataset", the_case.dataset);
    add("--seed", scope.selection.seed);
  }
  if (const OnDevice* device = execution.device()) {
    add("--device", device->index);
  } else {
    add("--threads", threads_text(execution.threads_asked()));
  }
  if (const OnRanks* job = execution.job()) {
    add("--ranks", job->ranks);
    if (!job->launcher.empty()) add("--launcher", shell_command(job->launcher));
  }
  if (const auto cache = scope.selection.cache)
    add("--cache", cache_names.at(static_cast<std::size_t>(*cache)));
  if (!execution.isa.empty()) add("--isa", execution.isa);
  for (const auto& [name, value] : execution.knobs)
    add("--knob", fmt::format("{}={}", name, value));
  if (scope.timeout_s) add("--timeout", *scope.timeout_s);
  return words;
}

std::string replay_command(const std::string& command, const Scope& scope,
                           const VariantInfo& variant, const Case& the_case,
                           const Execution& execution) {
  std::vector<std::string> words = case_flags(scope, the_case, execution);
  words.insert(words.begin(), {program_invocation_name, command, variant.name});
  if (command == "check") {
    words.insert(words.end(), {"--pad", std::to_string(the_case.layout.pad), "--offset",
                               std::to_string(the_case.layout.offset)});
  }
  for (const std::string& worker : scope.workers) words.insert(words.end(), {"--worker", worker});
  if (!scope.python.empty()) words.insert(words.end(), {"--python", scope.python});
  return shell_command(words);
}

}  // namespace pixbench
