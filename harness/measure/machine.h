#pragma once

#include <optional>
#include <string>

#include "harness/base/stopwatch.h"
#include "harness/cases/catalog.h"
#include "harness/model/run.h"

namespace pixbench {

/// Describes this machine. The list of GPUs comes from the workers' catalog.
Machine describe_machine(const Catalog& catalog);

/// Measures how much of our CPUs' time goes to other processes, or to other virtual machines.
class LoadMeter {
 public:
  LoadMeter();

  /// Returns a warning if other work has taken a large share of the CPUs since construction.
  [[nodiscard]] std::optional<std::string> warning() const;

 private:
  double others_at_start_s_;
  Stopwatch elapsed_;
};

}  // namespace pixbench
