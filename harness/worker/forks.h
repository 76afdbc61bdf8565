#pragma once

#include "reports/results.h"

namespace pixbench {

/// Keeps a kernel from going on in another process, where no clock would see it.
class ForkWatch {
 public:
  /// From now on a forked child has no line to the driver, and dies with its parent.
  ForkWatch();

  /// A crash if a process that this one started has not been waited for.
  [[nodiscard]] Outcome outcome() const;

 private:
  /// A wrapper script may have left some.
  bool had_children_;
};

}  // namespace pixbench
