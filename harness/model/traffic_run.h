#pragma once

#include <string>
#include <vector>

#include "harness/model/run.h"
#include "harness/model/traffic.h"

namespace pixbench {

/// One variant on one case. Unless the subject's outcome is ok, it has no counts.
struct TrafficResult {
  Result subject;
  /// The bytes of the case's inputs and outputs, which any variant must move.
  std::int64_t compulsory_bytes = 0;
  Traffic traffic;
};

/// What `pixbench traffic` found.
struct TrafficRun {
  /// This holds no results.
  Run metadata;
  std::vector<TrafficResult> results;
  std::vector<std::string> notes;
};

/// Returns the JSON that reports/traffic.schema.json describes.
std::string traffic_text(const TrafficRun& run);

}  // namespace pixbench
