#pragma once

#include "harness/worker/session.h"

namespace pixbench {

/// While it lives, a fault on a guard page says on standard error which buffer was overrun and
/// where. The process then dies as it would have.
class FaultReport {
 public:
  explicit FaultReport(const Session& session);
  FaultReport(const FaultReport&) = delete;
  FaultReport& operator=(const FaultReport&) = delete;
  ~FaultReport();
};

}  // namespace pixbench
