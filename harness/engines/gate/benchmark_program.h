#pragma once

#include <optional>
#include <random>
#include <string>
#include <vector>

#include "harness/model/run.h"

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

  /// Returns how long the executable takes to start and exit without running a benchmark.
  [[nodiscard]] double start_s() const { return start_s_; }

  struct Timing {
    Outcome outcome;
    /// This is the time of one iteration in the fastest repetition.
    double best_s = 0;
  };

  struct Settings {
    int repetitions = 1;
    double min_time_s = 0;
    int first_cpu = 0;
  };

  /// Runs one benchmark in a fresh process.
  Timing run(const Benchmark& benchmark, const Settings& settings, std::mt19937_64& random) const;

 private:
  /// Runs the executable with a pipe as its descriptor `file_number`, and reads the pipe into
  /// `text`.
  Outcome capture(std::vector<std::string> flags, int file_number, std::string& text,
                  std::optional<int> first_cpu = std::nullopt) const;

  std::string path_;
  double timeout_s_;
  double start_s_ = 0;
  bool wants_time_unit_ = false;
  std::vector<Benchmark> benchmarks_;
};

}  // namespace pixbench
