#pragma once

#include <memory>
#include <optional>

#include "harness/measure/case_buffers.h"

namespace pixbench {

/// Measures a case's floor, the time just to read and write its bytes, in sample blocks on the
/// variants' own buffers. If the worker fails, the samples so far are kept and the run goes on.
class FloorRunner {
 public:
  FloorRunner(std::shared_ptr<Endpoint> worker, const Case& the_case, const Execution& execution,
              CacheState cache, DriverBuffers& buffers);

  void sample(int count);

  [[nodiscard]] std::optional<double> best_s() const { return best_s_; }

 private:
  void pause_or_end(const Outcome& outcome);

  std::shared_ptr<Endpoint> worker_;
  CacheState cache_;
  std::optional<double> best_s_;
};

}  // namespace pixbench
