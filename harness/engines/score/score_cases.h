#pragma once

// The list of a score's cases. Failures are `InputError`s.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/measure/worker_set.h"

namespace pixbench {

struct ListedCase {
  std::string variant;
  std::string type;
  std::string size;
  std::string group;
  std::map<std::string, std::string> set;
};

struct ScoreList {
  int version = 0;
  std::vector<ListedCase> cpu;
  std::vector<ListedCase> gpu;
};

/// Returns the text of variants/score_cases.json, which the build embeds.
std::string standard_score_cases();

/// Reads the file, or else the standard list.
ScoreList read_score_list(const std::optional<std::string>& file);

/// A listed case in one part of the score.
struct ScoreCase {
  /// This is a key of `score_parts`.
  std::string part;
  std::string group;
  const VariantInfo* variant = nullptr;
  Case the_case;
};

/// Returns each CPU case on one thread and then on all, and last the GPU's cases, if the workers
/// have that `device`. It is an error if one was asked for and they do not.
std::vector<ScoreCase> plan_score(const ScoreList& list, const WorkerSet& workers,
                                  std::optional<int> device, Progress& progress);

}  // namespace pixbench
