#pragma once

#include <optional>
#include <string>

#include "harness/cases/catalog.h"
#include "harness/system/stopwatch.h"
#include "reports/results.h"

namespace pixbench {

/// The workers' catalog knows the GPUs.
Machine describe_machine(const Catalog& catalog);

/// Measures how much of our CPUs' time goes to other processes, or to other virtual machines.
class LoadMeter {
 public:
  LoadMeter();

  /// A warning if that share is large since construction. Workers count as ours once reaped.
  [[nodiscard]] std::optional<std::string> warning() const;

 private:
  double others_at_start_s_;
  Stopwatch elapsed_;
};

}  // namespace pixbench
