#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/driver/child_process.h"
#include "harness/protocol/channel.h"
#include "harness/protocol/messages.h"

namespace pixbench {

/// A worker in a process of its own. It starts on the first request, and again on the first after a
/// crash or a timeout.
class WorkerProcess : public Endpoint {
 public:
  /// `time_limit_s` is for one run of a kernel.
  WorkerProcess(std::string path, double time_limit_s)
      : path_(std::move(path)), time_limit_s_(time_limit_s) {}

  /// Throws `Interrupted`.
  Reply ask(const Request& request, const std::vector<int>& files) override;

  /// The only CPUs that it may run on, from its next start.
  void confine_to(const std::vector<int>& cpus) { cpus_ = cpus; }

  /// Stops the process until the next request.
  void pause() {
    if (process_) process_->pause();
  }

  void end() { process_.reset(); }

 private:
  void start();
  [[nodiscard]] double time_limit_for(const Request& request) const;
  Reply exchange(const Request& request, const std::vector<int>& files);

  std::string path_;
  double time_limit_s_;
  std::vector<int> cpus_;
  double last_run_s_ = 0;
  std::optional<Channel> channel_;
  std::optional<ChildProcess> process_;
};

}  // namespace pixbench
