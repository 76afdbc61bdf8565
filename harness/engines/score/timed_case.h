#pragma once

#include <memory>

#include "harness/engines/score/score_cases.h"
#include "harness/measure/metadata.h"
#include "harness/measure/variant_runner.h"

namespace pixbench {

/// A case of a score while it is being measured.
struct TimedCase : ScoreCase {
  const WorkerSet* workers = nullptr;
  RunConfig config;
  /// The cases that differ only in their threads share these.
  std::shared_ptr<CaseBuffers> buffers;
  /// Its samples are the best times of the rounds so far.
  Result result;

  [[nodiscard]] VariantRunner fresh_runner(const RunConfig& wanted) const {
    return {workers->process_for(*variant), variant->name, the_case, wanted, *buffers};
  }
};

}  // namespace pixbench
