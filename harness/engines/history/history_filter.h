#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/model/history.h"

namespace pixbench {

struct HistoryFilter {
  std::vector<std::string> variants;
  /// A machine's name, id or CPU.
  std::optional<std::string> machine;
  std::optional<std::string> branch;
  /// A date or a commit.
  std::optional<std::string> since;
};

/// Keeps only the series and findings that the filter picks. Throws `InputError` for a name that
/// the history lacks, so that a misspelt filter cannot silence an alarm.
void apply_filter(const HistoryFilter& filter, History& history);

}  // namespace pixbench
