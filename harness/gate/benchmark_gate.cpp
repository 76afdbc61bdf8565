#include <algorithm>
#include <array>
#include <filesystem>
#include <map>

#include <fmt/format.h>

#include "harness/cases/names.h"
#include "harness/driver/heading.h"
#include "harness/driver/machine.h"
#include "harness/gate/benchmark_program.h"
#include "harness/gate/gates.h"
#include "harness/gate/hearing.h"
#include "harness/system/host.h"
#include "reports/benchmark_file.h"
#include "reports/timestamp.h"

namespace pixbench {
namespace {

using Benchmark = BenchmarkProgram::Benchmark;

// Short turns lie close together, where the machine's mood is the same for both.
constexpr double default_min_time_s = 0.001;
constexpr int most_repetitions = 5;
constexpr double longest_repeated_turn_s = 0.1;

/// The base is side 0.
struct BenchmarkContest : Contest {
  /// Null where a side lacks it.
  std::array<const Benchmark*, 2> sides{};
  /// It grows once the benchmark is known to be short.
  int repetitions = 1;
};

using Programs = std::array<BenchmarkProgram, 2>;

/// The candidate's benchmarks in its order, then those that only the base has.
std::vector<BenchmarkContest> match_benchmarks(const Programs& programs) {
  std::vector<BenchmarkContest> contests;
  std::map<std::string, std::size_t> index_of;
  for (const std::size_t side : {1, 0}) {
    for (const Benchmark& benchmark : programs[side].benchmarks()) {
      const auto [entry, is_new] = index_of.emplace(benchmark.label, contests.size());
      if (is_new) contests.emplace_back().judgement.subject = benchmark_subject(benchmark.label);
      contests[entry->second].sides[side] = &benchmark;
    }
  }
  return contests;
}

void require_benchmarks(const GateCommand& command, const std::vector<std::string>& names) {
  const Selection& selection = command.scope.selection;
  std::vector<std::string> filters = command.accepted;
  filters.insert(filters.end(), selection.filters.begin(), selection.filters.end());
  filters.insert(filters.end(), selection.excluded.begin(), selection.excluded.end());
  for (const Threshold& threshold : command.thresholds) filters.push_back(threshold.filter);
  for (const std::string& filter : filters) {
    if (!matches_some(filter, names)) throw unknown_name("benchmark", filter, names);
  }
}

Gate begin_unchecked_gate(const GateCommand& command, const Programs& programs) {
  const auto as_worker = [](const BenchmarkProgram& program) {
    return std::map<std::string, Build>{{std::filesystem::path(program.path()).filename(), {}}};
  };
  Gate gate{.heading = {.checked = false,
                        .started = timestamp_text(std::time(nullptr)),
                        .command = command.typed,
                        .seed = command.scope.selection.seed,
                        .machine = describe_machine({}),
                        .workers = as_worker(programs[1])},
            .base_workers = as_worker(programs[0])};
  warn(gate.heading, "these times are unchecked: no output is compared with a reference");
  return gate;
}

PairResult run_benchmark_pair(const Programs& programs, BenchmarkContest& contest,
                              double min_time_s, std::mt19937_64& random) {
  const Stopwatch spent;
  std::array<BenchmarkProgram::Turn, 2> turns;
  // Cores differ far more from each other than from one moment to the next. Confining the processes
  // would do as well, but a benchmark may have threads.
  const std::vector<int> cpus = allowed_cpus();
  const BenchmarkProgram::Order order{contest.repetitions, min_time_s,
                                      cpus[random() % cpus.size()]};
  const std::size_t first = random() % 2;
  for (const std::size_t side : {first, 1 - first}) {
    const Benchmark* benchmark = contest.sides[side];
    turns[side] = benchmark == nullptr
                      ? BenchmarkProgram::Turn{Outcome::decline("it has no such benchmark")}
                      : programs[side].run(*benchmark, order, random);
  }
  // Google Benchmark itself may crash on repeating a benchmark that reports an error.
  if (spent.seconds() - programs[0].start_s() - programs[1].start_s() < 2 * longest_repeated_turn_s)
    contest.repetitions = most_repetitions;

  PairResult pair{turns[0].outcome, turns[1].outcome};
  if (pair.base.ok() && pair.candidate.ok())
    pair.times = {turns[1].best_s / turns[0].best_s, turns[0].best_s, turns[1].best_s};
  return pair;
}

}  // namespace

int gate_benchmarks(const GateCommand& command) {
  const Stopwatch elapsed;
  const Selection& selection = command.scope.selection;
  const double timeout_s = command.scope.timeout_s.value_or(default_timeout_s);
  const Programs programs{
      BenchmarkProgram(command.base.front(), "--base", timeout_s),
      BenchmarkProgram(command.scope.workers.front(), "--candidate", timeout_s)};
  std::vector<BenchmarkContest> contests = match_benchmarks(programs);
  std::vector<std::string> names(contests.size());
  std::transform(contests.begin(), contests.end(), names.begin(),
                 [](const Contest& contest) { return contest.judgement.subject.variant; });
  require_benchmarks(command, names);
  std::erase_if(contests, [&](const Contest& contest) {
    const std::string& name = contest.judgement.subject.variant;
    return (!selection.filters.empty() && !matches_any(selection.filters, name)) ||
           matches_any(selection.excluded, name);
  });
  if (contests.empty()) throw InputError("no benchmark is left to gate");

  Agenda agenda{begin_unchecked_gate(command, programs)};
  for (const std::string& text : void_acceptances(command, names)) warn(agenda.gate.heading, text);
  std::int64_t dealt = 0;
  for (BenchmarkContest& contest : contests) {
    const Result subject = contest.judgement.subject;
    contest.judgement = begin_judgement(command, subject.variant);
    contest.judgement.subject = subject;
    std::vector<std::string> flags{"--gbench", subject.variant};
    if (command.min_time_s)
      flags.insert(flags.end(), {"--min-time", fmt::to_string(*command.min_time_s)});
    contest.judgement.rerun = rerun_command(command, contest.judgement, flags);
    if (contest.sides[1] == nullptr) {
      contest.judgement.verdict = Verdict::removed;
      contest.decided = true;
    }
    if (contest.sides[0] != nullptr && contest.sides[1] != nullptr) ++agenda.compared;
    if (command.shard.takes(dealt++)) agenda.contests.push_back(&contest);
  }
  agenda.run_pair = [&, own = agenda.contests](std::size_t index, std::mt19937_64& random) {
    return run_benchmark_pair(programs, static_cast<BenchmarkContest&>(*own[index]),
                              command.min_time_s.value_or(default_min_time_s), random);
  };
  return hear(std::move(agenda), command, elapsed);
}

}  // namespace pixbench
