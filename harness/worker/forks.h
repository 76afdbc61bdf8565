#pragma once

#include "harness/base/outcome.h"

namespace pixbench {

/// Stops a kernel from leaving work to a forked process, where it would not be timed.
class ForkWatch {
 public:
  /// From now on, a forked child loses the socket to the driver, and dies with its parent.
  ForkWatch();

  /// Reports a crash if a child process has not been waited for.
  [[nodiscard]] Outcome outcome() const;

 private:
  /// A wrapper script may have left child processes, and the check is then disabled.
  bool had_children_;
};

}  // namespace pixbench
