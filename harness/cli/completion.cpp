#include "harness/cli/completion.h"

#include <algorithm>
#include <set>

#include "harness/base/text.h"
#include "harness/cases/selection_flags.h"
#include "harness/cli/command.h"
#include "harness/measure/worker_set.h"

namespace pixbench {
namespace {

using Words = std::vector<std::string>;

/// Returns the algorithms and variants of the workers that the command line names.
Words variant_names(const Words& words) {
  Words paths;
  for (std::size_t i = 0; i + 2 < words.size(); ++i) {
    if (words[i] == "--worker" || words[i] == "--candidate") paths.push_back(words[i + 1]);
  }
  Progress silent;
  const WorkerSet workers(paths, "--worker", std::nullopt, "", silent);
  Words names;
  for (const SuiteInfo& suite : workers.catalog().algorithms) names.push_back(suite.name);
  for (const VariantInfo& variant : workers.catalog().variants) names.push_back(variant.name);
  return names;
}

Words values_of(const CLI::Option& option, const Words& words) {
  const Words suggested = suggestions_of(option);
  return suggested == Words{variant_suggestion} ? variant_names(words) : suggested;
}

Words candidates_within(const CommandInfo& info, const Words& words) {
  const std::unique_ptr<Command> command = info.make();
  CLI::App app;
  command->declare_flags(app);
  std::optional<std::string> config;
  add_common_flags(app, config);
  if (words.back().starts_with('-')) return flag_names(app);

  const std::string& before = words[words.size() - 2];
  const CLI::Option* flag = before.starts_with("--") ? app.get_option_no_throw(before) : nullptr;
  if (flag != nullptr && flag->get_items_expected_max() > 0) return values_of(*flag, words);

  // A positional argument that takes one value is passed over once that value has been typed.
  auto given = std::count_if(words.begin() + std::ssize(split_at(info.name, ' ')), words.end() - 1,
                             [](const std::string& word) { return !word.starts_with('-'); });
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_positional() && (option->get_items_expected_max() > 1 || given-- == 0))
      return values_of(*option, words);
  }
  return {};
}

Words candidates_for(const Words& words) {
  Words command_words;
  for (const CommandInfo& info : all_commands()) {
    const Words name = split_at(info.name, ' ');
    const std::size_t finished = std::min(name.size(), words.size() - 1);
    if (!std::equal(name.begin(), name.begin() + static_cast<std::ptrdiff_t>(finished),
                    words.begin()))
      continue;
    if (finished == name.size()) return candidates_within(info, words);
    command_words.push_back(name[finished]);
  }
  return command_words;
}

}  // namespace

std::vector<std::string> completions(const std::vector<std::string>& words) {
  if (words.empty()) return {};
  std::set<std::string> matching;
  for (const std::string& candidate : candidates_for(words)) {
    if (candidate.starts_with(words.back())) matching.insert(candidate);
  }
  return {matching.begin(), matching.end()};
}

}  // namespace pixbench
