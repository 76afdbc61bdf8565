#pragma once

#include <sched.h>

#include <optional>
#include <string>

#include <sys/types.h>

#include "harness/protocol/channel.h"
#include "harness/protocol/messages.h"

namespace pixbench {

/// A worker in a process group of its own, which ends with this object or with the driver.
/// It starts on the first request, and again on the first after a crash or a timeout.
class WorkerProcess : public Endpoint {
 public:
  /// `time_limit_s` is for one run of a kernel.
  WorkerProcess(std::string path, double time_limit_s)
      : path_(std::move(path)), time_limit_s_(time_limit_s) {}
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess() override { end(); }

  /// Throws `Interrupted`.
  Reply ask(const Request& request, const std::vector<int>& files) override;

  /// The only CPUs that it may run on, from its next start.
  void confine_to(const std::vector<int>& cpus);

  /// Stops the process until the next request: an idle thread pool may spin.
  void pause();

  /// Kills the process group. Returns the worker's wait status.
  int end();

 private:
  void start();
  Reply await_reply(double seconds);
  /// False if there is nothing more to read for now.
  bool read_log();
  [[nodiscard]] bool has_exited() const;
  Reply crashed();
  Reply with_log(Status status, const std::string& reason);

  std::string path_;
  double time_limit_s_;
  std::optional<cpu_set_t> cpus_;
  double last_run_s_ = 0;
  pid_t pid_ = 0;
  bool paused_ = false;
  std::optional<Channel> channel_;
  Descriptor log_pipe_;
  std::string log_tail_;
};

}  // namespace pixbench
