#pragma once

#include <functional>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "harness/model/benchmark_file.h"

namespace pixbench {

/// A Google Benchmark executable, of any version from 1.5 on.
class BenchmarkProgram {
 public:
  struct Benchmark {
    /// If a name is repeated, its second benchmark is labelled `NAME #2`, as in an imported file.
    std::string label;
    std::string name;
  };

  /// Asks the executable to list its benchmarks. Error messages name it by the command-line flag
  /// `flag`. Throws `InputError`.
  BenchmarkProgram(std::string path, const std::string& flag, double timeout_s);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::vector<Benchmark>& benchmarks() const { return benchmarks_; }

  /// Returns false before version 1.6.2, which brought `--benchmark_min_warmup_time`.
  [[nodiscard]] bool can_warm_up() const { return can_warm_up_; }

  /// Any one iteration lasts longer than this.
  static constexpr double one_iteration_s = 1e-12;

  struct Settings {
    int repetitions = 1;
    double min_time_s = one_iteration_s;
    /// Whether the benchmark's function first runs once without being reported.
    bool warm_up = true;
    /// The process may take this much longer than the timeout.
    double extra_time_s = 0;
    std::optional<int> first_cpu;
    /// These `NAME=VALUE` settings are added to the environment.
    std::vector<std::string> variables{};
    /// This gets the id of the process group as soon as the process has started.
    std::function<void(int)> on_start{};
  };

  struct Timing {
    BenchmarkTimes times;
    BenchmarkContext context;
    double process_s = 0;
  };

  /// Runs one benchmark in a fresh process.
  Timing run(const Benchmark& benchmark, const Settings& settings, std::mt19937_64& random) const;

  /// Runs one benchmark with the logs of the library and the dynamic linker on. Returns true if
  /// they show an error or a skip, which a report of aggregates leaves out.
  [[nodiscard]] bool logs_a_skip(const Benchmark& benchmark, const Settings& settings) const;

 private:
  /// Runs the executable with a pipe as its descriptor `file_number`, and reads the pipe into
  /// `text`.
  Outcome capture(std::vector<std::string> flags, int file_number, std::string& text,
                  const Settings& settings) const;

  /// Returns the lines that the executable prints for these flags.
  std::vector<std::string> printed_lines(std::vector<std::string> flags, Outcome& outcome) const;

  [[nodiscard]] std::vector<std::string> run_flags(const Benchmark& benchmark,
                                                   const Settings& settings) const;

  std::string path_;
  double timeout_s_;
  bool wants_time_unit_ = false;
  bool can_warm_up_ = false;
  std::vector<Benchmark> benchmarks_;
};

}  // namespace pixbench
