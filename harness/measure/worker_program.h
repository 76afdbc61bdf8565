#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "harness/measure/worker_connection.h"
#include "harness/model/build.h"

namespace pixbench {

struct StartConditions {
  /// The CPUs that the process may run on. Empty means the driver's.
  std::vector<int> cpus;
  /// Further `NAME=VALUE` settings of its environment.
  std::vector<std::string> settings;
  /// The limit for a program that `fixes_threads_at_start`.
  int threads = 1;
};

/// A file from which processes of a worker start. This class is for an executable.
class WorkerProgram {
 public:
  explicit WorkerProgram(std::string path) : path_(std::move(path)) {}
  virtual ~WorkerProgram() = default;

  [[nodiscard]] const std::string& path() const { return path_; }

  /// Returns true if each number of threads needs a process of its own.
  [[nodiscard]] virtual bool fixes_threads_at_start() const { return false; }

  /// Returns the state of its repository, given what the worker says about that.
  [[nodiscard]] virtual Source source(const Source& described) const { return described; }

  /// Returns a fresh process, or why there is none. Throws `Interrupted`.
  virtual std::variant<WorkerConnection, Outcome> start(const StartConditions& conditions);

 private:
  std::string path_;
};

}  // namespace pixbench
