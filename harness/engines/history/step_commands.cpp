#include "harness/engines/history/step_commands.h"

#include <algorithm>
#include <filesystem>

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

std::vector<std::string> values_of_flag(const std::string& flag,
                                        const std::vector<std::string>& command) {
  std::vector<std::string> values;
  for (std::size_t i = 0; i < command.size(); ++i) {
    if (command[i] == flag && i + 1 < command.size()) values.push_back(command[i + 1]);
    if (command[i].starts_with(flag + "=")) values.push_back(command[i].substr(flag.size() + 1));
  }
  return values;
}

/// A result names only the file, and its command has the path.
std::string image_path(const std::string& name, const std::vector<std::string>& command) {
  const std::vector<std::string> paths = values_of_flag("--image", command);
  for (const std::string& path : paths) {
    if (path == name || path.ends_with("/" + name)) return path;
  }
  const bool is_folder = paths.size() == 1 && !std::filesystem::path(paths[0]).has_extension();
  return is_folder ? (std::filesystem::path(paths[0]) / name).string() : name;
}

/// Returns the entry of the newest gate of a series that says how it was built.
std::optional<std::size_t> newest_recipe(const Series& series, const History& history) {
  const auto gate = std::find_if(series.passes.rbegin(), series.passes.rend(),
                                 [&](std::size_t entry) { return history.entries[entry].build; });
  return gate == series.passes.rend() ? std::nullopt : std::optional(*gate);
}

void add_case_flags(const Series& series, const HistoryEntry& entry,
                    std::vector<std::string>& words) {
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
  if (find_dataset(subject.dataset) != nullptr) {
    add("--dataset", subject.dataset);
  } else {
    add("--image", image_path(subject.dataset, entry.command));
  }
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

StepCommands::StepCommands(const History& history, std::optional<std::string> build_command)
    : history_(history), build_command_(std::move(build_command)) {
  for (const Series& series : history.series) {
    if (const std::optional<std::size_t> entry = newest_recipe(series, history)) {
      std::size_t& newest = entry_of_worker_[series.subject.worker];
      newest = std::max(newest, *entry);
    }
  }
}

BuildRecipe StepCommands::recipe_for(const Series& series, const HistoryEntry& entry) const {
  std::optional<std::size_t> gate = newest_recipe(series, history_);
  // All Google Benchmark programs share one worker's name.
  if (const auto other = entry_of_worker_.find(series.subject.worker);
      !gate && other != entry_of_worker_.end() && !series.subject.imported())
    gate = other->second;
  BuildRecipe recipe{build_placeholder, values_of_flag("--worker", entry.command)};
  // A gate looks for these in each of two trees.
  std::erase_if(recipe.paths, [](const std::string& path) {
    return path.starts_with('/') || path.starts_with("..");
  });
  if (series.subject.imported()) recipe.paths = {benchmark_placeholder};
  if (gate) recipe = *history_.entries[*gate].build;
  if (build_command_) recipe.command = *build_command_;
  return recipe;
}

SettlingCommands StepCommands::between(const std::string& good, std::size_t bad,
                                       const Series& series, double ratio, bool is_gradual) const {
  const HistoryEntry& entry = history_.entries[bad];
  if (series.subject.role == "reference" || good.empty() || entry.commit.empty() ||
      good == entry.commit)
    return {};
  const BuildRecipe recipe = recipe_for(series, entry);
  std::vector<std::string> flags{"--build", recipe.command};
  for (const std::string& path : recipe.paths) flags.insert(flags.end(), {"--candidate", path});
  add_case_flags(series, entry, flags);
  const std::string confirm =
      fmt::format("{} && {} {}", shell_command({"git", "switch", "--detach", entry.commit}),
                  shell_command({"pixbench", "gate", "--base-rev", good}), shell_command(flags));
  if (is_gradual) flags.insert(flags.end(), {"--threshold", "0.5"});
  if (ratio < 1) flags.emplace_back("--faster");
  flags.insert(flags.begin(), {"pixbench", "bisect", good, entry.commit});
  return {confirm, shell_command(flags)};
}

}  // namespace pixbench
