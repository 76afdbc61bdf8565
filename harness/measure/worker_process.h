#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "harness/measure/worker_program.h"
#include "harness/protocol/messages.h"

namespace pixbench {

/// A worker in a process of its own. The process starts on the first request, and starts again on
/// the first request after a crash, a timeout or `end`.
class WorkerProcess : public Endpoint {
 public:
  /// `time_limit_s` is the limit on one call of a kernel. A worker that `starts_processes` gets
  /// time to stop them before it is killed.
  WorkerProcess(std::shared_ptr<WorkerProgram> program, double time_limit_s,
                bool starts_processes = false)
      : program_(std::move(program)),
        time_limit_s_(time_limit_s),
        starts_processes_(starts_processes) {}

  /// Throws `Interrupted`.
  Reply ask(const Request& request, const std::vector<int>& files) override;

  void pause() override {
    if (Subprocess* current = process()) current->pause();
  }

  /// Limits the process to these CPUs, from its next start.
  void confine_to(const std::vector<int>& cpus) { conditions_.cpus = cpus; }

  /// Gives the process these `NAME=VALUE` settings as well, from its next start.
  void add_environment(const std::vector<std::string>& settings) {
    conditions_.settings.insert(conditions_.settings.end(), settings.begin(), settings.end());
  }

  /// Sends later requests to a process that suits this many threads. A `PrepareRequest` does so
  /// too.
  void use_threads(int threads);

  /// Returns the id of the process group, or 0 if the worker is not running.
  [[nodiscard]] int group() const { return process() != nullptr ? process()->group() : 0; }

  void end() override { connections_.clear(); }

 private:
  [[nodiscard]] Subprocess* process() const;
  Outcome start();
  [[nodiscard]] double time_limit_for(const Request& request) const;
  Reply exchange(const Request& request, const std::vector<int>& files);

  std::shared_ptr<WorkerProgram> program_;
  double time_limit_s_;
  bool starts_processes_;
  StartConditions conditions_;
  double last_run_s_ = 0;
  double image_bytes_ = 0;
  /// There is only one, unless the program fixes its threads at the start. The key is their number.
  std::map<int, WorkerConnection> connections_;
};

}  // namespace pixbench
