#include "harness/engines/gate/explainer.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/engines/gate/differences.h"
#include "harness/model/matching.h"
#include "harness/profile/profile_comparison.h"
#include "harness/stats/summary.h"

namespace pixbench {
namespace {

constexpr double default_explanation_budget_s = 60;
// One case may take this share of the budget, which by default is 8.4 s.
constexpr double most_budget_share_of_case = 0.14;
constexpr double least_case_limit_s = 2;
// Each side's calls get this share of a case's limit in one pair.
constexpr double limit_share_of_side = 1.0 / 80;
// The explanation ends at the first of these numbers of pairs at which it is settled.
constexpr std::array explanation_looks{10, 16, 25, 40};
// Each side makes a first check and a count of resources, as well as its pairs.
constexpr double fewest_explaining_calls = 2 * (2 + fewest_profiled_pairs);
// This allows for a virtual machine, in which a fault takes far longer than usual.
constexpr double slowest_page_fault_s = 20e-6;

double typical_call_s(const Verdict& verdict) {
  std::vector<double> times;
  times.reserve(verdict.pairs.size());
  for (const PairTimes& pair : verdict.pairs) times.push_back((pair.base_s + pair.candidate_s) / 2);
  return summarise(times).median;
}

Explanation explain_verdict(GatePlan& plan, std::size_t index, const Verdict& verdict,
                            Profiler& profiler, double limit_s) {
  const Stopwatch spent;
  const std::unique_ptr<PairProfiler> sides = plan.profile(index, profiler, limit_s);
  if (const double call_s = typical_call_s(verdict); fewest_explaining_calls * call_s > limit_s)
    throw CannotProfile(
        fmt::format("a call takes {}, and too few would fit in the {} that this case has; raise "
                    "--explain-budget",
                    time_text(call_s), time_text(limit_s)));
  std::mt19937_64 random(index);
  std::vector<ProfiledPair> pairs;
  for (double last_pair_s = 0; pairs.empty() || spent.seconds() + last_pair_s < limit_s;) {
    const Stopwatch one_pair;
    pairs.push_back(sides->profile_pair(limit_share_of_side * limit_s, random));
    // The first pair also reads the symbols, and may have to compute the reference.
    last_pair_s = pairs.size() == 1 ? 0 : one_pair.seconds();
    if (std::count(explanation_looks.begin(), explanation_looks.end(), std::ssize(pairs)) > 0 &&
        is_settled(compare_profiles(pairs, *verdict.ratio)))
      break;
  }
  Explanation explanation = compare_profiles(pairs, *verdict.ratio);
  explanation.sampler = profiler.sampler.kind;
  explanation.differences =
      differences_between(sides->conditions, pooled(pairs), profiler.binaries);
  add_new(explanation.notes, sides->notes);
  // Unchanged code that runs in another way, or that something else slows, is no matter of layout.
  const auto is_a_cause = [&](const SideDifference& difference) {
    if (difference.what == "page faults a call") {
      const double more =
          sides->conditions[1].resources->page_faults - sides->conditions[0].resources->page_faults;
      return more * slowest_page_fault_s > (explanation.candidate_s - explanation.base_s) / 2;
    }
    return difference.what == "threads in use" || difference.what.ends_with(" memory") ||
           difference.what == "instructions a call" || difference.what.starts_with("knob ");
  };
  const auto is_outside_the_code = [](const FunctionChange& change) {
    return change.name == waiting_name || !change.within.empty();
  };
  if (std::any_of(explanation.differences.begin(), explanation.differences.end(), is_a_cause) ||
      (!explanation.functions.empty() && is_outside_the_code(explanation.functions.front())))
    explanation.layout.reset();
  explanation.duration_s = spent.seconds();
  return explanation;
}

}  // namespace

void explain_gate(GatePlan& plan, const GateOptions& options, FinishedGate& finished,
                  Progress& progress) {
  std::vector<Verdict>& verdicts = finished.gate.verdicts;
  std::vector<std::size_t> slower;
  for (std::size_t index = 0; index < verdicts.size(); ++index) {
    if (verdicts[index].kind == VerdictKind::slower) slower.push_back(index);
  }
  if (slower.empty()) return;
  std::stable_sort(slower.begin(), slower.end(), [&](std::size_t a, std::size_t b) {
    return verdicts[a].ratio > verdicts[b].ratio;
  });

  const Stopwatch spent;
  const std::optional<double>& own_budget_s = options.explaining->budget_s;
  const double case_limit_s =
      most_budget_share_of_case * own_budget_s.value_or(default_explanation_budget_s);
  // The last pair and the comparison of the profiles may overrun a case's limit a little.
  double budget_s = 0.95 * own_budget_s.value_or(default_explanation_budget_s);
  if (options.budget_s && !own_budget_s)
    budget_s = std::min(budget_s, *options.budget_s - plan.elapsed.seconds());

  std::optional<Profiler> profiler;
  const ProgressPhase phase(progress, slower.size(), static_cast<double>(slower.size()));
  for (std::size_t done = 0; done < slower.size(); ++done) {
    Verdict& verdict = verdicts[slower[done]];
    const double left_s = budget_s - spent.seconds();
    const double limit_s = std::min(
        left_s,
        std::max(least_case_limit_s,
                 std::min(case_limit_s, left_s / static_cast<double>(slower.size() - done))));
    try {
      if (finished.interruption) throw Interrupted(*finished.interruption);
      if (limit_s < least_case_limit_s / 2)
        throw CannotProfile("the time for explanations ran out; raise --explain-budget");
      if (!profiler) profiler = Profiler{{choose_sampler(options.explaining->sampler), true}};
      progress.begin_step("explaining " + result_name(verdict.subject), 1);
      verdict.explanation = explain_verdict(plan, slower[done], verdict, *profiler, limit_s);
    } catch (const Interrupted& interruption) {
      finished.interruption = interruption;
      verdict.unexplained = "the gate was interrupted";
    } catch (const std::exception& error) {
      verdict.unexplained = error.what();
    }
  }
  finished.gate.metadata.duration_s = plan.elapsed.seconds();
}

}  // namespace pixbench
