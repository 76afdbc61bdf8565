#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/engines/history/history_filter.h"
#include "harness/model/history.h"

namespace pixbench {

struct HistoryOptions {
  HistoryFilter filter;
  /// The command that builds a commit, for the commands that findings suggest.
  std::optional<std::string> build_command;
};

/// Reads a store, and finds what fails, is missing or has changed. The filter applies last, so it
/// changes no finding. Throws `InputError` if there is no such folder, or the filter picks nothing.
History read_history(const std::filesystem::path& store, const HistoryOptions& options = {});

}  // namespace pixbench
