#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "harness/system/descriptor.h"
#include "harness/system/stopwatch.h"
#include "reports/results.h"

namespace pixbench {

struct Invocation {
  /// The first is the program's path.
  std::vector<std::string> arguments;
  /// The program gets this file as the descriptor `file_number`.
  Descriptor file;
  int file_number = 0;
  /// Empty means those of this process.
  std::vector<int> cpus;
  std::optional<std::vector<std::string>> environment;
  /// Where it starts. The scheduler leaves it there unless it has a reason not to.
  std::optional<int> first_cpu;
};

/// A program in a process group of its own, which ends with this object or with the driver.
class ChildProcess {
 public:
  /// `noun` is what reasons call it, as in "the worker".
  ChildProcess(std::string noun, Invocation invocation);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { end(); }

  /// Waits until `descriptor` can be read, and meanwhile keeps the tail of what the program prints.
  /// If it exits, floods its output or lets `waited` pass `seconds` first, it is ended and the
  /// outcome says so. Throws `Interrupted`.
  Outcome await(int descriptor, const Stopwatch& waited, double seconds);

  /// For a program that has closed its end of the file. It is ok if it then exits with status 0.
  Outcome await_exit(double seconds);

  /// Whether it has been found to have exited with status 0.
  [[nodiscard]] bool exited_well() const { return pid_ == 0 && wait_status_ == 0; }

  /// Ends it, and adds its last words to the reason.
  Outcome fail(Status status, const std::string& reason);

  void forget_output();
  /// From now on it gets SIGTERM and some seconds before it is killed, to take a job down.
  void end_gently() { ends_gently_ = true; }
  [[nodiscard]] bool ends_gently() const { return ends_gently_; }
  /// Stops the group: an idle thread pool may spin.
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
  Descriptor lifeline_;
  Descriptor log_pipe_;
  std::string log_tail_;
  std::int64_t printed_bytes_ = 0;
  int wait_status_ = 0;
  std::int64_t peak_bytes_ = 0;
};

/// Both ends close on exec. The first is for reading.
std::pair<Descriptor, Descriptor> make_pipe();

}  // namespace pixbench
