#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <map>
#include <optional>
#include <random>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/timestamp.h"
#include "harness/cases/names.h"
#include "harness/engines/gate/benchmark_alignment.h"
#include "harness/engines/gate/benchmark_pair_profiler.h"
#include "harness/engines/gate/gate_plan.h"
#include "harness/measure/machine.h"
#include "harness/measure/metadata.h"
#include "harness/model/benchmark_file.h"
#include "harness/profile/profile_comparison.h"

namespace pixbench {
namespace {

using Benchmark = BenchmarkProgram::Benchmark;

// Short runs keep the two sides close in time, so a drift in the machine's speed affects both
// alike.
constexpr double default_min_time_s = 0.001;
constexpr std::size_t most_new_names_shown = 3;

/// The base is side 0.
struct BenchmarkComparison : Comparison {
  /// A pointer is null if that side lacks the benchmark.
  std::array<const Benchmark*, 2> sides{};
  /// This is made at the first pair, so that the budget covers its probing.
  std::optional<BenchmarkPair> pair;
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

/// A benchmark's name includes its arguments and settings, so a change of those renames it.
std::string removal_text(const Result& removed, const std::vector<BenchmarkComparison>& all) {
  std::vector<std::string> added;
  std::vector<std::string> of_same_function;
  for (const BenchmarkComparison& each : all) {
    if (each.sides[0] != nullptr) continue;
    const Result& subject = each.verdict.subject;
    added.push_back(subject.variant);
    if (subject.algorithm == removed.algorithm) of_same_function.push_back(subject.variant);
  }
  const std::vector<std::string>& likely = of_same_function.empty() ? added : of_same_function;
  std::string text = fmt::format(
      "The candidate removed or renamed the benchmark {}, so it is not compared.", removed.variant);
  if (likely.empty() || likely.size() > most_new_names_shown) return text;
  return fmt::format("{} It added {}.", text, fmt::join(likely, ", "));
}

std::optional<std::string> version_notice(const BenchmarkContext& base,
                                          const BenchmarkContext& candidate) {
  if (base.library_version == candidate.library_version &&
      base.divides_by_threads == candidate.divides_by_threads)
    return std::nullopt;
  const auto version = [](const BenchmarkContext& context) -> std::string {
    if (!context.library_version.empty()) return context.library_version;
    return context.divides_by_threads ? "one before 1.8.4" : "an unnamed one";
  };
  return fmt::format(
      "The versions of Google Benchmark differ: the base has {}, and the candidate {}.{}",
      version(base), version(candidate),
      base.divides_by_threads == candidate.divides_by_threads
          ? ""
          : " The older one divides its times by the number of threads, which the gate undoes.");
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
      if (!options.shard.takes(assigned++)) continue;
      comparisons.push_back(&comparison);
      if (comparison.sides[1] == nullptr)
        gate.rule_changes.push_back(removal_text(comparison.verdict.subject, all_));
    }
  }

  PairResult run_pair(std::size_t index, std::mt19937_64& random) override {
    auto& comparison = static_cast<BenchmarkComparison&>(*comparisons[index]);
    if (!comparison.pair) {
      comparison.pair = BenchmarkPair(
          {{{&programs_[0], comparison.sides[0]}, {&programs_[1], comparison.sides[1]}}},
          min_time_s_, random);
    }
    PairResult result = comparison.pair->run(random);
    if (result.times && !std::exchange(programs_announced_, true))
      announce_programs(*comparison.pair);
    announce_benchmark(comparison.verdict.subject.variant, *comparison.pair, result);
    if (result.candidate.failed() && result.candidate.reason == result.base.reason) {
      result.candidate.reason +=
          "\nThe base does the same. If it cannot run here, leave it out with --exclude.";
    }
    return result;
  }

  std::unique_ptr<PairProfiler> profile(std::size_t index, Profiler& profiler,
                                        double limit_s) override {
    const Verdict& verdict = comparisons[index]->verdict;
    if (fewest_profiled_pairs * verdict.duration_s >
        limit_s * static_cast<double>(verdict.pairs.size()))
      throw CannotProfile("the benchmark's processes take too long; raise --explain-budget");
    return make_benchmark_pair_profiler(
        *static_cast<BenchmarkComparison&>(*comparisons[index]).pair, profiler);
  }

 private:
  /// Only a report names the library's version, and the executable behind a script.
  void announce_programs(const BenchmarkPair& pair) {
    for (const std::optional<std::string>& notice :
         {alignment_notice("base", programs_[0].path(), pair.context(0).executable),
          alignment_notice("candidate", programs_[1].path(), pair.context(1).executable),
          version_notice(pair.context(0), pair.context(1))}) {
      if (notice) gate.notices.push_back(*notice);
    }
  }

  void announce_benchmark(const std::string& name, const BenchmarkPair& pair,
                          const PairResult& result) {
    if (result.base.ok() && result.candidate.status == Status::skipped) {
      gate.rule_changes.push_back(
          fmt::format("The candidate skips the benchmark {}, which the base runs ({}).", name,
                      result.candidate.reason));
    }
    if (!result.times) return;
    if (pair.subtracts_set_up()) {
      add_new(gate.notices,
              {fmt::format("The first iteration of {} costs far more than the others on at least "
                           "one side, so the gate compares only the others.",
                           name)});
    }
    if (pair.hides_repetitions()) {
      add_new(gate.notices,
              {"Some benchmarks report only aggregates, which can hide an error in a repetition. "
               "Use DisplayAggregatesOnly in place of ReportAggregatesOnly."});
    }
  }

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
  bool programs_announced_ = false;
};

}  // namespace

std::unique_ptr<GatePlan> plan_benchmark_gate(const GateOptions& options, Progress& progress) {
  return std::make_unique<BenchmarkPlan>(options, progress);
}

}  // namespace pixbench
