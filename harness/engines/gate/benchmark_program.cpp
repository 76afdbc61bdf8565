#include "harness/engines/gate/benchmark_program.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <map>
#include <set>
#include <sstream>
#include <string_view>

#include <fmt/format.h>

#include "harness/base/json.h"
#include "harness/platform/subprocess.h"

namespace pixbench {
namespace {

constexpr std::size_t most_answer_bytes = 64 << 20;
constexpr int report_file_number = 3;

/// Returns the environment without `BENCHMARK_*`, which sets the defaults of Google Benchmark's
/// flags, and with the C locale, since another could put commas in its numbers.
std::vector<std::string> neutral_environment(std::vector<std::string> settings) {
  settings.emplace_back("LC_ALL=C.UTF-8");
  std::vector<std::string> all = environment_with(settings);
  std::erase_if(all, [](const std::string& setting) { return setting.starts_with("BENCHMARK_"); });
  return all;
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

  const std::string list = "--benchmark_list_tests=true";
  Outcome listed;
  const std::vector<std::string> lines = printed_lines({list}, listed);
  if (!listed.ok()) throw refusal("it does not list its benchmarks: " + listed.reason);

  // A line of the program's own is also printed when no benchmark matches, or it changes from one
  // process to the next.
  const std::vector<std::string> own = printed_lines({list, "--benchmark_filter=^$"}, listed);
  const std::vector<std::string> again = printed_lines({list}, listed);
  std::set<std::string> names(again.begin(), again.end());
  for (const std::string& line : own) names.erase(line);
  // A program that sets its own filter lists every benchmark each time.
  if (own == lines) names.insert(lines.begin(), lines.end());
  std::map<std::string, int> uses;
  for (const std::string& line : lines) {
    if (names.contains(line)) benchmarks_.push_back({numbered_name(line, ++uses[line]), line});
  }
  if (benchmarks_.empty()) throw refusal("it lists no Google Benchmark");

  // Version 1.7 rejects a unit in `--benchmark_min_time`, and later versions deprecate omitting it.
  std::string help;
  capture({"--help"}, STDOUT_FILENO, help, {});
  wants_time_unit_ = help.find("<float>s") != std::string::npos;
  can_warm_up_ = help.find("--benchmark_min_warmup_time") != std::string::npos;
}

std::vector<std::string> BenchmarkProgram::printed_lines(std::vector<std::string> flags,
                                                         Outcome& outcome) const {
  std::string text;
  outcome = capture(std::move(flags), STDOUT_FILENO, text, {});
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

Outcome BenchmarkProgram::capture(std::vector<std::string> flags, int file_number,
                                  std::string& text, const Settings& settings) const {
  const Stopwatch waited;
  const double limit_s = timeout_s_ + settings.extra_time_s;
  std::pair<Descriptor, Descriptor> pipe = make_pipe();
  flags.insert(flags.begin(), path_);
  Subprocess process("the executable", {flags,
                                        std::move(pipe.second),
                                        {file_number},
                                        {},
                                        neutral_environment(settings.variables),
                                        settings.first_cpu});
  if (settings.on_start) settings.on_start(process.group());
  std::array<char, 16384> bytes{};
  while (text.size() <= most_answer_bytes) {
    if (Outcome outcome = process.await(pipe.first.get(), waited, limit_s); !outcome.ok())
      return process.exited_well() ? Outcome{} : outcome;
    const ssize_t count = read(pipe.first.get(), bytes.data(), bytes.size());
    if (count <= 0) return process.await_exit(timeout_s_);
    text.append(bytes.data(), count);
  }
  return process.fail(Status::crashed, "its answer has no end");
}

std::vector<std::string> BenchmarkProgram::run_flags(const Benchmark& benchmark,
                                                     const Settings& settings) const {
  std::vector<std::string> flags{
      "--benchmark_filter=" + exact_pattern(benchmark.name),
      fmt::format("--benchmark_repetitions={}", settings.repetitions),
      fmt::format("--benchmark_min_time={:g}{}", settings.min_time_s, wants_time_unit_ ? "s" : ""),
      "--benchmark_report_aggregates_only=false"};
  // A longer warm-up would run a benchmark for more iterations than its `Iterations` allows.
  if (settings.warm_up && can_warm_up_)
    flags.push_back(fmt::format("--benchmark_min_warmup_time={:g}", one_iteration_s));
  return flags;
}

BenchmarkProgram::Timing BenchmarkProgram::run(const Benchmark& benchmark, const Settings& settings,
                                               std::mt19937_64& random) const {
  std::vector<std::string> flags = run_flags(benchmark, settings);
  flags.insert(flags.end(),
               {"--benchmark_out_format=json", "--benchmark_out=" + report_path(random)});
  const Stopwatch process;
  std::string text;
  const Outcome ended = capture(std::move(flags), report_file_number, text, settings);
  const double process_s = process.seconds();
  const auto without_times = [](Outcome outcome) {
    return Timing{.times = {.outcome = std::move(outcome)}};
  };
  if (!ended.ok()) return without_times(ended);
  try {
    const BenchmarkReport report =
        text.empty() ? BenchmarkReport{} : read_benchmark_report(parse_json(text));
    for (const BenchmarkTimes& times : report.benchmarks) {
      if (times.label == benchmark.label) return {times, report.context, process_s};
    }
    return without_times(Outcome::decline("it reported no benchmark of this name"));
  } catch (const std::exception& error) {
    return without_times(
        {Status::crashed, fmt::format("its report cannot be read: {}", error.what())});
  }
}

bool BenchmarkProgram::logs_a_skip(const Benchmark& benchmark, const Settings& settings) const {
  std::vector<std::string> flags = run_flags(benchmark, settings);
  flags.emplace_back("--v=2");
  std::string log;
  Settings logging = settings;
  logging.variables = {"LD_DEBUG=bindings"};
  capture(std::move(flags), STDERR_FILENO, log, logging);
  const std::size_t first_call = log.find("-- LOG(2): ");
  // A function that returns before its loop never starts the clock. A later skip shows only if the
  // library is shared and bound lazily, so that the linker looks up the symbol at its first use.
  return log.find("Ran in 0/0\n", first_call) != std::string::npos ||
         log.find("9benchmark5State13SkipWithError", first_call) != std::string::npos ||
         log.find("9benchmark5State15SkipWithMessage", first_call) != std::string::npos;
}

}  // namespace pixbench
