#include "harness/engines/gate/benchmark_program.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <map>
#include <sstream>
#include <string_view>

#include <fmt/format.h>

#include "harness/base/json.h"
#include "harness/model/benchmark_file.h"
#include "harness/model/metrics.h"
#include "harness/platform/subprocess.h"

namespace pixbench {
namespace {

constexpr std::size_t most_answer_bytes = 64 << 20;
constexpr int report_file_number = 3;

/// Returns the environment without `BENCHMARK_*`, which sets the defaults of Google Benchmark's
/// flags, and with the C locale, since another could put commas in its numbers.
std::vector<std::string> neutral_environment() {
  std::vector<std::string> settings{"LC_ALL=C.UTF-8"};
  for (char** setting = environ; *setting != nullptr; ++setting) {
    const std::string_view text = *setting;
    if (!text.starts_with("BENCHMARK_") && !text.starts_with("LC_ALL="))
      settings.emplace_back(text);
  }
  return settings;
}

/// Returns a POSIX extended regular expression that matches only this name.
std::string exact_pattern(const std::string& name) {
  std::string pattern = "^";
  for (const char letter : name) {
    if (std::string_view(".[\\()*+?{|^$").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern + "$";
}

/// Returns the report's path, padded to a random length. The program keeps the path on its heap, so
/// the length shifts the benchmark's allocations. That turns one build's accidental heap layout
/// into noise, which averages out over pairs.
std::string report_path(std::mt19937_64& random) {
  return fmt::format("/proc/self/fd{}{}", std::string(1 + random() % 250 * 16, '/'),
                     report_file_number);
}

}  // namespace

BenchmarkProgram::BenchmarkProgram(std::string path, const std::string& flag, double timeout_s)
    : path_(std::move(path)), timeout_s_(timeout_s) {
  const auto refusal = [&](const std::string& cause) {
    return InputError(fmt::format("{} {}: {}", flag, path_, cause));
  };
  if (access(path_.c_str(), X_OK) != 0) throw refusal(std::strerror(errno));
  if (std::filesystem::is_directory(path_))
    throw refusal("--gbench takes an executable, not a folder");

  const Stopwatch listing;
  std::string names;
  const Outcome listed = capture({"--benchmark_list_tests=true"}, STDOUT_FILENO, names);
  if (!listed.ok()) throw refusal("it does not list its benchmarks: " + listed.reason);
  start_s_ = listing.seconds();
  std::map<std::string, int> uses;
  std::istringstream lines(names);
  for (std::string name; std::getline(lines, name);) {
    if (!name.empty()) benchmarks_.push_back({numbered_name(name, ++uses[name]), name});
  }
  if (benchmarks_.empty()) throw refusal("it lists no Google Benchmark");

  // Version 1.7 rejects a unit in `--benchmark_min_time`, and later versions deprecate omitting it.
  std::string help;
  capture({"--help"}, STDOUT_FILENO, help);
  wants_time_unit_ = help.find("<float>s") != std::string::npos;
}

Outcome BenchmarkProgram::capture(std::vector<std::string> flags, int file_number,
                                  std::string& text, std::optional<int> first_cpu) const {
  const Stopwatch waited;
  std::pair<Descriptor, Descriptor> pipe = make_pipe();
  flags.insert(flags.begin(), path_);
  Subprocess process(
      "the executable",
      {flags, std::move(pipe.second), {file_number}, {}, neutral_environment(), first_cpu});
  std::array<char, 16384> bytes{};
  while (text.size() <= most_answer_bytes) {
    if (Outcome outcome = process.await(pipe.first.get(), waited, timeout_s_); !outcome.ok())
      return process.exited_well() ? Outcome{} : outcome;
    const ssize_t count = read(pipe.first.get(), bytes.data(), bytes.size());
    if (count <= 0) return process.await_exit(timeout_s_);
    text.append(bytes.data(), count);
  }
  return process.fail(Status::crashed, "its answer has no end");
}

BenchmarkProgram::Timing BenchmarkProgram::run(const Benchmark& benchmark, const Settings& settings,
                                               std::mt19937_64& random) const {
  std::string report;
  const Outcome ended = capture(
      {"--benchmark_filter=" + exact_pattern(benchmark.name),
       fmt::format("--benchmark_repetitions={}", settings.repetitions),
       fmt::format("--benchmark_min_time={:f}{}", settings.min_time_s, wants_time_unit_ ? "s" : ""),
       "--benchmark_out_format=json", "--benchmark_out=" + report_path(random)},
      report_file_number, report, settings.first_cpu);
  if (!ended.ok()) return {ended};
  try {
    const Run run = report.empty() ? Run{} : run_from_benchmark_json(parse_json(report));
    for (const Result& result : run.results) {
      if (result.variant == benchmark.label)
        return {result.outcome, result.outcome.ok() ? best_s(result) : 0};
    }
    return {Outcome::decline("it reported no benchmark of this name")};
  } catch (const std::exception& error) {
    return {{Status::crashed, fmt::format("its report cannot be read: {}", error.what())}};
  }
}

}  // namespace pixbench
