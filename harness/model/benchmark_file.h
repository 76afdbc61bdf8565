#pragma once

// Reads and writes Google Benchmark's JSON. Failures are `InputError`s.

#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "harness/model/run.h"

namespace pixbench {

/// The `executable` of a file that pixbench wrote in this format.
inline constexpr const char* exporting_program = "pixbench";

/// What a file says of one benchmark.
struct BenchmarkTimes {
  std::string name;
  /// This is the name as `numbered_name` gives it.
  std::string label;
  /// This is ok only if no repetition reported an error or a skip.
  Outcome outcome;
  /// Each is the time that one thread took for one iteration, whichever version wrote the file.
  std::vector<double> samples_s;
  /// If this is set, the only sample is the median or the mean of the repetitions.
  bool aggregates_only = false;
  /// These are the iterations of each thread in one repetition, or 0 if the file does not say.
  double iterations = 0;
  int threads = 1;
};

struct BenchmarkContext {
  /// This is the program's `argv[0]`.
  std::string executable;
  /// This is empty before version 1.8.4.
  std::string library_version;
  /// Versions before 1.9.0 divide `real_time` by the number of threads.
  bool divides_by_threads = false;
};

struct BenchmarkReport {
  BenchmarkContext context;
  std::vector<BenchmarkTimes> benchmarks;
  std::vector<std::string> warnings;
};

BenchmarkReport read_benchmark_report(const nlohmann::json& in);

/// Returns a result that identifies a benchmark by name, and has no case or times.
Result benchmark_subject(const std::string& name);

/// Returns `name` for its first use, and "name #2" and so on for duplicates. `use` counts from 1.
std::string numbered_name(const std::string& name, int use);

/// Returns an unchecked run with one result per benchmark. The benchmark's name is the variant.
Run run_from_benchmark_json(const nlohmann::json& in);

/// Writes one row for each ok result, with its best time. Failures are left out, since Google
/// Benchmark's `compare.py` shows an error row as 100% faster.
nlohmann::json run_to_benchmark_json(const Run& run);

}  // namespace pixbench
