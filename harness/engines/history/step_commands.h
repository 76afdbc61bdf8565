#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/model/history.h"

namespace pixbench {

/// Writes the shell commands that settle a change, for the top of the user's repository.
class StepCommands {
 public:
  /// They build with `build_command`, or else as a stored gate did, or else with a placeholder.
  StepCommands(const History& history, std::optional<std::string> build_command);

  /// The change lies between the commit `good` and the entry `bad`. A gradual one is made of steps
  /// under the usual threshold, so its search gets a lower one.
  [[nodiscard]] SettlingCommands between(const std::string& good, std::size_t bad,
                                         const Series& series, double ratio, bool is_gradual) const;

 private:
  [[nodiscard]] BuildRecipe recipe_for(const Series& series, const HistoryEntry& entry) const;

  const History& history_;
  std::optional<std::string> build_command_;
  /// The newest gate's recipe for each worker.
  std::map<std::string, std::size_t> entry_of_worker_;
};

}  // namespace pixbench
