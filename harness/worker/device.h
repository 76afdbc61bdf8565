#pragma once

#include <cstdint>
#include <vector>

#include <pixbench/variant.h>

#include "harness/cases/selection.h"

namespace pixbench {

struct SampleOrder {
  int count = 1;
  bool warm_up = true;
  CacheState cache = CacheState::warm;
};

struct Samples {
  std::vector<double> seconds;
  /// Runs in each sample.
  std::int64_t batch = 1;
};

/// Where kernels run and how they are timed.
class Device : public Context {
 public:
  /// The views are the host's, and stay valid until the next call.
  virtual void bind(Inputs inputs, Outputs outputs) = 0;

  /// Afterwards the host's outputs hold what the last run wrote.
  virtual Samples sample(const Kernel& kernel, const SampleOrder& order) = 0;

  /// One run, as `sample` makes it but with nothing before it.
  virtual double run(const Kernel& kernel) = 0;

  /// Several ways to read the inputs and write the outputs, and do nothing else.
  [[nodiscard]] virtual std::vector<Kernel> floor_kernels(const Shapes& shapes) const = 0;
};

}  // namespace pixbench
