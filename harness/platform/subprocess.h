#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "harness/base/outcome.h"
#include "harness/base/stopwatch.h"
#include "harness/platform/process_start.h"

namespace pixbench {

/// A program in a process group of its own, which ends with this object or with the driver.
class Subprocess {
 public:
  /// `noun` names the program in failure messages, for example "the worker".
  Subprocess(std::string noun, Invocation invocation);

  /// Returns the id of a new child that holds both descriptors, or 0 if it could start none.
  using Starter = std::function<pid_t(const Descriptor& log, const Descriptor& liveness_pipe)>;
  Subprocess(std::string noun, const Starter& start);

  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess() { end(); }

  /// Waits until `descriptor` can be read, and meanwhile keeps the tail of what the program prints.
  /// If the program first exits or floods its output, or `waited` exceeds `seconds`, the program is
  /// ended and the outcome says why. Throws `Interrupted`.
  Outcome await(int descriptor, const Stopwatch& waited, double seconds);

  /// Waits for a program that has closed its connection. The outcome is ok if it exits with status
  /// 0 within `seconds`.
  Outcome await_exit(double seconds);

  /// Returns true if the program has been reaped and its exit status was 0.
  [[nodiscard]] bool exited_well() const { return pid_ == 0 && wait_status_ == 0; }

  /// Ends the program, and adds the tail of its log to the reason.
  Outcome fail(Status status, const std::string& reason);

  /// Returns the id of the program's process group, or 0 once the program has been reaped.
  [[nodiscard]] int group() const { return pid_; }

  void forget_output();
  /// Gives the program SIGTERM and a grace period before SIGKILL, so that it can stop an MPI job.
  void end_gently() { ends_gently_ = true; }
  /// Suspends the process group, because an idle thread pool may spin and disturb other timings.
  void pause();
  void resume();

 private:
  /// False if there is nothing more to read for now.
  bool read_log();
  [[nodiscard]] bool has_exited() const;
  Outcome fail_by_exit();
  void end();

  std::string noun_;
  pid_t pid_ = 0;
  bool paused_ = false;
  bool ends_gently_ = false;
  Descriptor liveness_pipe_;
  Descriptor log_pipe_;
  std::string log_tail_;
  std::int64_t printed_bytes_ = 0;
  int wait_status_ = 0;
  std::int64_t peak_bytes_ = 0;
};

}  // namespace pixbench
