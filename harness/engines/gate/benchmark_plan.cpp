#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <map>
#include <random>

#include <fmt/format.h>

#include "harness/base/timestamp.h"
#include "harness/cases/names.h"
#include "harness/engines/gate/benchmark_program.h"
#include "harness/engines/gate/gate_plan.h"
#include "harness/measure/machine.h"
#include "harness/measure/metadata.h"
#include "harness/model/benchmark_file.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

using Benchmark = BenchmarkProgram::Benchmark;

// Short runs keep the two sides close in time, so a drift in the machine's speed affects both
// alike.
constexpr double default_min_time_s = 0.001;
constexpr int most_repetitions = 5;
constexpr double longest_repeated_run_s = 0.1;

/// The base is side 0.
struct BenchmarkComparison : Comparison {
  /// A pointer is null if that side lacks the benchmark.
  std::array<const Benchmark*, 2> sides{};
  /// This is raised once the benchmark is known to be short.
  int repetitions = 1;
};

using Programs = std::array<BenchmarkProgram, 2>;

/// Returns the candidate's benchmarks in its own order, then those that only the base has.
std::vector<BenchmarkComparison> match_benchmarks(const Programs& programs) {
  std::vector<BenchmarkComparison> comparisons;
  std::map<std::string, std::size_t> index_of;
  for (const std::size_t side : {1, 0}) {
    for (const Benchmark& benchmark : programs[side].benchmarks()) {
      const auto [entry, is_new] = index_of.emplace(benchmark.label, comparisons.size());
      if (is_new) comparisons.emplace_back().verdict.subject = benchmark_subject(benchmark.label);
      comparisons[entry->second].sides[side] = &benchmark;
    }
  }
  return comparisons;
}

void require_benchmarks(const GateOptions& options, const std::vector<std::string>& names) {
  const Selection& selection = options.scope.selection;
  std::vector<std::string> filters = options.accepted;
  filters.insert(filters.end(), selection.filters.begin(), selection.filters.end());
  filters.insert(filters.end(), selection.excluded.begin(), selection.excluded.end());
  for (const Threshold& threshold : options.thresholds) filters.push_back(threshold.filter);
  for (const std::string& filter : filters) {
    if (!matches_some(filter, names)) throw unknown_name("benchmark", filter, names);
  }
}

Gate begin_unchecked_gate(const GateOptions& options, const Programs& programs,
                          Progress& progress) {
  const auto as_worker = [](const BenchmarkProgram& program) {
    return std::map<std::string, Build>{{std::filesystem::path(program.path()).filename(), {}}};
  };
  Gate gate{.metadata = {.checked = false,
                         .started = timestamp_text(std::time(nullptr)),
                         .command = options.typed,
                         .seed = options.scope.selection.seed,
                         .machine = describe_machine({}),
                         .workers = as_worker(programs[1])},
            .base_workers = as_worker(programs[0])};
  warn(gate.metadata, "these times are unchecked: no output is compared with a reference",
       progress);
  return gate;
}

PairResult run_benchmark_pair(const Programs& programs, BenchmarkComparison& comparison,
                              double min_time_s, std::mt19937_64& random) {
  const Stopwatch spent;
  std::array<BenchmarkProgram::Timing, 2> timings;
  // Speed varies far more between cores than over time, so both sides start on the same core. They
  // are not pinned to it, because a benchmark may use threads.
  const std::vector<int> cpus = allowed_cpus();
  const BenchmarkProgram::Settings settings{comparison.repetitions, min_time_s,
                                            cpus[random() % cpus.size()]};
  const std::size_t first = random() % 2;
  for (const std::size_t side : {first, 1 - first}) {
    const Benchmark* benchmark = comparison.sides[side];
    timings[side] = benchmark == nullptr
                        ? BenchmarkProgram::Timing{Outcome::decline("it has no such benchmark")}
                        : programs[side].run(*benchmark, settings, random);
  }
  // The first pair runs without repetitions, because Google Benchmark may crash when it repeats a
  // benchmark that reports an error.
  if (spent.seconds() - programs[0].start_s() - programs[1].start_s() < 2 * longest_repeated_run_s)
    comparison.repetitions = most_repetitions;

  PairResult pair{timings[0].outcome, timings[1].outcome};
  if (pair.base.ok() && pair.candidate.ok())
    pair.times = {timings[1].best_s / timings[0].best_s, timings[0].best_s, timings[1].best_s};
  return pair;
}

class BenchmarkPlan : public GatePlan {
 public:
  BenchmarkPlan(const GateOptions& options, Progress& progress)
      : min_time_s_(options.min_time_s.value_or(default_min_time_s)),
        programs_{
            BenchmarkProgram(options.base.front(), "--base", timeout_s(options)),
            BenchmarkProgram(options.scope.workers.front(), "--candidate", timeout_s(options))},
        all_(match_benchmarks(programs_)) {
    const Selection& selection = options.scope.selection;
    std::vector<std::string> names(all_.size());
    std::transform(all_.begin(), all_.end(), names.begin(),
                   [](const Comparison& each) { return each.verdict.subject.variant; });
    require_benchmarks(options, names);
    std::erase_if(all_, [&](const Comparison& each) {
      const std::string& name = each.verdict.subject.variant;
      return (!selection.filters.empty() && !matches_any(selection.filters, name)) ||
             matches_any(selection.excluded, name);
    });
    if (all_.empty()) throw InputError("no benchmark is left to gate");

    gate = begin_unchecked_gate(options, programs_, progress);
    for (const std::string& text : unused_acceptances(options, names))
      warn(gate.metadata, text, progress);
    std::int64_t assigned = 0;
    for (BenchmarkComparison& comparison : all_) {
      apply_options(options, comparison);
      if (comparison.sides[0] != nullptr && comparison.sides[1] != nullptr) ++compared;
      if (options.shard.takes(assigned++)) comparisons.push_back(&comparison);
    }
  }

  PairResult run_pair(std::size_t index, std::mt19937_64& random) override {
    return run_benchmark_pair(programs_, static_cast<BenchmarkComparison&>(*comparisons[index]),
                              min_time_s_, random);
  }

 private:
  static double timeout_s(const GateOptions& options) {
    return options.scope.timeout_s.value_or(default_timeout_s);
  }

  static void apply_options(const GateOptions& options, BenchmarkComparison& comparison) {
    Verdict& verdict = comparison.verdict;
    const Result subject = verdict.subject;
    verdict = begin_verdict(options, subject.variant);
    verdict.subject = subject;
    std::vector<std::string> flags{"--gbench", subject.variant};
    if (options.min_time_s)
      flags.insert(flags.end(), {"--min-time", fmt::to_string(*options.min_time_s)});
    verdict.rerun = rerun_command(options, verdict, flags);
    if (comparison.sides[1] == nullptr) {
      verdict.kind = VerdictKind::removed;
      comparison.decided = true;
    }
  }

  double min_time_s_;
  Programs programs_;
  std::vector<BenchmarkComparison> all_;
};

}  // namespace

std::unique_ptr<GatePlan> plan_benchmark_gate(const GateOptions& options, Progress& progress) {
  return std::make_unique<BenchmarkPlan>(options, progress);
}

}  // namespace pixbench
