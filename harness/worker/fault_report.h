#pragma once

#include "harness/worker/session.h"

namespace pixbench {

/// While this object exists, a guard-page fault prints which buffer was overrun, and where, to
/// standard error. The process then dies as usual.
class FaultReport {
 public:
  explicit FaultReport(const Session& session);
  FaultReport(const FaultReport&) = delete;
  FaultReport& operator=(const FaultReport&) = delete;
  ~FaultReport();
};

}  // namespace pixbench
