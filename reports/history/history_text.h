#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/history.h"

namespace pixbench {

/// Describes a step (a sudden change in time) or a creep (a slowdown that adds up over gates).
struct Incident {
  std::size_t series = 0;
  /// This is the first entry after a step, or the last entry of a creep.
  std::size_t entry = 0;
  double ratio = 1;
  bool undone = false;
  /// These are the commits before and after the change.
  std::string good;
  std::string bad;
  std::string sentence;
  std::string confirm;
  std::string bisect;
};

/// Returns the incidents newest first. Those of the same time are sorted by descending ratio.
std::vector<Incident> incidents_of(const History& history);

/// Returns the machine's CPU, cores and GPUs, after its name if it has one.
std::string machine_text(const Machine& machine);

/// Formats the history for the terminal.
std::string history_table(const History& history);

/// Returns the JSON that history.schema.json describes.
std::string history_json(const History& history);

/// Returns one page that needs no other file and no network. In `commit_url`, `{}` stands for the
/// commit.
std::string history_site(const History& history, const std::optional<std::string>& commit_url);

}  // namespace pixbench
