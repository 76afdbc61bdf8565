#pragma once

#include <optional>
#include <string>
#include <vector>

namespace pixbench {

struct RunOptions {
  /// If this is set, every variant gets this many samples, however slow it is.
  std::optional<int> samples;
  /// The folder for checkpoints and thumbnails.
  std::string out = "pixbench-results";
  bool resume = false;
  /// The command line, to be recorded.
  std::vector<std::string> typed;
};

}  // namespace pixbench
