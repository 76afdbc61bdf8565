#include "harness/engines/gate/gate_engine.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/measure/metadata.h"
#include "harness/model/matching.h"
#include "harness/platform/cgroup.h"

namespace pixbench {
namespace {

// First pairs may overrun the budget by this much, so that a short budget costs precision but does
// not let a wrong result through.
constexpr double grace_for_checks_s = 10;

void fail_changed_rules(Comparison& comparison) {
  if (comparison.rule_changes.empty()) return;
  comparison.fail(fmt::format("--strict allows no change to the rules\n{}",
                              fmt::join(comparison.rule_changes, "\n")));
}

/// Runs every undecided comparison up to the next look (a pair count at which it is tested), and
/// repeats. Every case thus gets some of the budget before the hard ones use it up. Returns false
/// if the budget ran out.
bool run_looks(GatePlan& plan, const PairedTest& test, const GateOptions& options,
               Progress& progress) {
  std::vector<int> stages(PairedTest::looks.begin(), PairedTest::looks.end());
  // The first pair finds a wrong result, so every case gets one pair before any gets a second.
  if (options.budget_s) stages.insert(stages.begin(), 1);
  std::mt19937_64 random(options.scope.selection.seed + options.repetition);
  for (const int pairs : stages) {
    const std::size_t undecided = std::count_if(plan.comparisons.begin(), plan.comparisons.end(),
                                                std::not_fn(std::mem_fn(&Comparison::decided)));
    const ProgressPhase phase(progress, undecided, static_cast<double>(undecided));
    for (std::size_t index = 0; index < plan.comparisons.size(); plan.leave(index++)) {
      Comparison& comparison = *plan.comparisons[index];
      if (comparison.decided) continue;
      progress.begin_step(
          fmt::format("up to pair {}: {}", pairs, result_name(comparison.verdict.subject)), 1);
      while (!comparison.decided && std::ssize(comparison.verdict.pairs) < pairs) {
        if (options.budget_s &&
            plan.elapsed.seconds() >= *options.budget_s + (pairs == 1 ? grace_for_checks_s : 0))
          return false;
        const Stopwatch spent;
        comparison.record(plan.run_pair(index, random));
        if (options.strict) fail_changed_rules(comparison);
        comparison.verdict.duration_s += spent.seconds();
      }
      if (!comparison.decided && pairs >= PairedTest::looks.front()) comparison.look(test);
    }
  }
  return true;
}

}  // namespace

FinishedGate run_gate(GatePlan& plan, const GateOptions& options, Progress& progress) {
  FinishedGate finished{plan.gate};
  Gate& gate = finished.gate;
  gate.fail_on_inconclusive = options.fail_on_inconclusive;
  gate.strict = options.strict;
  gate.traffic = options.traffic;
  if (options.traffic) add_new(gate.notices, {traffic_caveat});
  gate.shard = {options.shard.number, options.shard.count};

  const double throttled_before_s = throttled_seconds();
  const PairedTest test(plan.compared);
  std::string cause = "the times vary too much, or the change is too near the threshold";
  try {
    if (!run_looks(plan, test, options, progress)) cause = "the budget ended";
    gate.metadata.complete = true;
  } catch (const Interrupted& interruption) {
    finished.interruption = interruption;
    cause = "the gate was interrupted";
  } catch (const std::exception& error) {
    cause = "the gate stopped early";
    warn(gate.metadata, fmt::format("{}: {}", cause, error.what()), progress);
  }

  add_new(gate.rule_changes, plan.gate.rule_changes);
  add_new(gate.notices, plan.gate.notices);
  int unchecked = 0;
  for (Comparison* comparison : plan.comparisons) {
    if (options.strict) fail_changed_rules(*comparison);
    add_new(gate.rule_changes, comparison->rule_changes);
    add_new(gate.notices, comparison->notices);
    if (!comparison->decided && comparison->verdict.pairs.empty()) ++unchecked;
    if (!comparison->decided) comparison->give_up(test, cause);
    gate.verdicts.push_back(comparison->verdict);
  }
  if (unchecked > 0)
    warn(gate.metadata,
         fmt::format("{} before it had checked {}", cause, counted(unchecked, "case")), progress);
  gate.metadata.throttled_s = throttled_seconds() - throttled_before_s;
  warn_if_throttled(gate.metadata, progress);
  gate.metadata.duration_s = plan.elapsed.seconds();
  return finished;
}

}  // namespace pixbench
