#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reports/results.h"

namespace pixbench {

struct StoredRun {
  Run run;
  /// Where its thumbnails are looked for. The page does without any that are missing.
  std::filesystem::path folder;
};

/// One page that needs no other file and no network.
std::string html_report(const std::vector<StoredRun>& runs);

}  // namespace pixbench
