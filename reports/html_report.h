#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/model/run.h"

namespace pixbench {

struct StoredRun {
  Run run;
  /// The run's thumbnails are looked for under this folder. The page omits any that are missing.
  std::filesystem::path folder;
};

/// Returns one page that needs no other file and no network.
std::string html_report(const std::vector<StoredRun>& runs);

}  // namespace pixbench
