#pragma once

#include <random>
#include <string>
#include <vector>

#include "reports/results.h"

namespace pixbench {

/// A Google Benchmark executable, of any version from 1.5 on.
class BenchmarkProgram {
 public:
  struct Benchmark {
    /// The second of one name is `NAME #2`, as in an imported file.
    std::string label;
    std::string name;
  };

  /// Asks it what it holds. `flag` names it in errors. Throws `InputError`.
  BenchmarkProgram(std::string path, const std::string& flag, double timeout_s);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::vector<Benchmark>& benchmarks() const { return benchmarks_; }

  /// What a process takes that runs no benchmark.
  [[nodiscard]] double start_s() const { return start_s_; }

  struct Turn {
    Outcome outcome;
    /// Of one iteration, in the best repetition.
    double best_s = 0;
  };

  struct Order {
    int repetitions = 1;
    double min_time_s = 0;
    int first_cpu = 0;
  };

  /// Runs one benchmark in a fresh process.
  Turn run(const Benchmark& benchmark, const Order& order, std::mt19937_64& random) const;

 private:
  /// Runs it with a pipe as the descriptor `file_number`, and reads that into `text`.
  Outcome capture(std::vector<std::string> flags, int file_number, std::string& text,
                  std::optional<int> first_cpu = std::nullopt) const;

  std::string path_;
  double timeout_s_;
  double start_s_ = 0;
  bool wants_time_unit_ = false;
  std::vector<Benchmark> benchmarks_;
};

}  // namespace pixbench
