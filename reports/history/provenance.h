#pragma once

#include <optional>
#include <string>

namespace pixbench {

/// What takes the place of a file's own word on where it was measured.
struct Provenance {
  std::optional<std::string> commit;
  std::optional<std::string> commit_time;
  std::optional<std::string> branch;
  std::optional<std::string> machine;
};

}  // namespace pixbench
