#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/history/history.h"

namespace pixbench {

/// A step or a creep, in words.
struct Incident {
  std::size_t series = 0;
  /// Where it began to show.
  std::size_t entry = 0;
  double ratio = 1;
  bool undone = false;
  /// The commits on either side.
  std::string good;
  std::string bad;
  std::string sentence;
  std::string confirm;
};

/// Newest first, and then largest first.
std::vector<Incident> incidents_of(const History& history);

/// Its name and CPU, or else its CPU and cores.
std::string machine_text(const Machine& machine);

/// For the terminal.
std::string history_table(const History& history);

/// As history.schema.json describes it.
std::string history_json(const History& history);

/// One page that needs no other file and no network. `commit_url` has `{}` where a commit goes.
std::string history_site(const History& history, const std::optional<std::string>& commit_url);

}  // namespace pixbench
