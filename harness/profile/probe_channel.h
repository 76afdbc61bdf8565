#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/base/descriptor.h"
#include "harness/profile/probe/records.h"
#include "harness/profile/recording.h"

namespace pixbench {

/// The driver's end of the probe, for one process.
class ProbeChannel {
 public:
  /// The arguments are those of `probe::Settings`. Throws `CannotProfile`.
  ProbeChannel(std::int64_t period_ns, bool reports_spans);
  ProbeChannel(const ProbeChannel&) = delete;
  ProbeChannel& operator=(const ProbeChannel&) = delete;
  ~ProbeChannel();

  /// Returns the `NAME=VALUE` settings that load the probe into a program.
  [[nodiscard]] std::vector<std::string> environment() const;

  [[nodiscard]] probe::Settings& settings() const { return *settings_; }

  /// Moves the records that have arrived into the recording.
  void drain(Recording& recording);

 private:
  Descriptor library_;
  Descriptor file_;
  probe::Settings* settings_ = nullptr;
  std::int64_t read_bytes_ = probe::settings_bytes;
};

}  // namespace pixbench
