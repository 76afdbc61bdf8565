#pragma once

#include <optional>
#include <string>

namespace pixbench {

/// The commit, branch and machine name to store instead of those that a results file records.
struct Provenance {
  std::optional<std::string> commit;
  std::optional<std::string> commit_time;
  std::optional<std::string> branch;
  std::optional<std::string> machine;
};

}  // namespace pixbench
