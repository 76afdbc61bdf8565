#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/platform/subprocess.h"
#include "harness/protocol/channel.h"
#include "harness/protocol/messages.h"

namespace pixbench {

/// A worker in a process of its own. The process starts on the first request, and starts again on
/// the first request after a crash, a timeout or `end`.
class WorkerProcess : public Endpoint {
 public:
  /// `time_limit_s` is the limit on one call of a kernel. A worker that `starts_processes` gets
  /// time to stop them before it is killed.
  WorkerProcess(std::string path, double time_limit_s, bool starts_processes = false)
      : path_(std::move(path)), time_limit_s_(time_limit_s), starts_processes_(starts_processes) {}

  /// Throws `Interrupted`.
  Reply ask(const Request& request, const std::vector<int>& files) override;

  void pause() override {
    if (process_) process_->pause();
  }

  /// Limits the process to these CPUs, from its next start.
  void confine_to(const std::vector<int>& cpus) { cpus_ = cpus; }

  /// Gives the process these `NAME=VALUE` settings as well, from its next start.
  void add_environment(const std::vector<std::string>& settings) {
    settings_.insert(settings_.end(), settings.begin(), settings.end());
  }

  /// Returns the id of the process group, or 0 if the worker is not running.
  [[nodiscard]] int group() const { return process_ ? process_->group() : 0; }

  void end() override { process_.reset(); }

 private:
  void start();
  [[nodiscard]] double time_limit_for(const Request& request) const;
  Reply exchange(const Request& request, const std::vector<int>& files);

  std::string path_;
  double time_limit_s_;
  bool starts_processes_;
  std::vector<int> cpus_;
  std::vector<std::string> settings_;
  double last_run_s_ = 0;
  double image_bytes_ = 0;
  std::optional<Channel> channel_;
  std::optional<Subprocess> process_;
};

}  // namespace pixbench
