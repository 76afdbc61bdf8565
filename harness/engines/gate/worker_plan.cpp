#include <algorithm>
#include <functional>
#include <random>

#include <fmt/format.h>

#include "harness/engines/gate/gate_plan.h"
#include "harness/engines/gate/gated_case.h"
#include "harness/engines/gate/worker_pair_profiler.h"
#include "harness/measure/metadata.h"
#include "harness/model/environment.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

// Each case holds a few file descriptors, and a process is often allowed only 1,024.
constexpr std::size_t most_kept_cases = 60;

class WorkerPlan : public GatePlan {
 public:
  WorkerPlan(const GateOptions& options, Progress& progress)
      : seed_(options.scope.selection.seed),
        strict_(options.strict),
        explains_(options.explaining.has_value()) {
    const Scope& scope = options.scope;
    if (!options.base.empty())
      own_base_.emplace(options.base, "--base", scope.timeout_s,
                        options.base_python.value_or(scope.python), progress);
    candidate_.emplace(scope.workers, "--candidate", scope.timeout_s, scope.python, progress);
    // The variants of a worker that does not start would otherwise pass as removed.
    if (!candidate_->warnings().empty())
      throw InputError("the candidate is broken: " + candidate_->warnings().front());

    matched_ = match_workers(options, base(), *candidate_, progress);
    record_metadata(options, progress);
    compared = matched_.compared;
    for (ComparisonGroup& group : matched_.groups) {
      for (WorkerComparison& comparison : group) {
        comparisons.push_back(&comparison);
        places_.emplace_back(&comparison, &group);
      }
    }
  }

  PairResult run_pair(std::size_t index, std::mt19937_64& random) override {
    const auto [comparison, group] = places_[index];
    const Stopwatch spent;
    PairResult pair = kept_.try_emplace(group, *comparison, seed_, strict_)
                          .first->second.run_pair(*comparison, random);
    first_pair_s_.try_emplace(group, spent.seconds());
    return pair;
  }

  /// A group's buffers are kept between looks while there is room, since computing the reference
  /// output again may take longer than all the pairs.
  void leave(std::size_t index) override {
    const auto [comparison, group] = places_[index];
    const auto kept = kept_.find(group);
    if (comparison != &group->back() || kept == kept_.end()) return;
    const bool needed = std::any_of(group->begin(), group->end(), [&](const Comparison& each) {
      return !each.decided || (explains_ && each.verdict.kind == VerdictKind::slower);
    });
    if (!needed) kept_.erase(kept);
    make_room(nullptr);
    if (!has_room()) kept_.erase(group);
  }

  std::unique_ptr<PairProfiler> profile(std::size_t index, Profiler& profiler,
                                        double limit_s) override {
    const auto [comparison, group] = places_[index];
    if (!kept_.contains(group) && first_pair_s_[group] > limit_s / 2)
      throw CannotProfile(
          "computing the reference again would take too long; raise --explain-budget");
    make_room(group);
    GatedCase& gated = kept_.try_emplace(group, *comparison, seed_, strict_).first->second;
    return make_worker_pair_profiler(comparison->base, comparison->candidate, gated.buffers(),
                                     profiler);
  }

 private:
  [[nodiscard]] const WorkerSet& base() const { return own_base_ ? *own_base_ : *candidate_; }

  [[nodiscard]] bool has_room() const {
    std::int64_t kept_bytes = 0;
    for (const auto& [group, gated] : kept_) kept_bytes += gated.bytes();
    return kept_bytes <= room_bytes_ && kept_.size() <= most_kept_cases;
  }

  /// Buffers that are kept only for an explanation go first, so that they cannot delay a verdict.
  void make_room(const ComparisonGroup* spared) {
    for (auto kept = kept_.begin(); kept != kept_.end() && !has_room();) {
      const ComparisonGroup* group = kept->first;
      const bool decided =
          std::all_of(group->begin(), group->end(), std::mem_fn(&Comparison::decided));
      kept = decided && group != spared ? kept_.erase(kept) : std::next(kept);
    }
  }

  void record_metadata(const GateOptions& options, Progress& progress) {
    gate = {.metadata = begin_run(*candidate_, matched_.variants, matched_.cases,
                                  options.scope.selection, options.typed, progress),
            .base_source = source_of(base(), matched_.base_variants),
            .base_workers = builds_of(base(), matched_.base_variants)};
    for (const std::string& warning : matched_.warnings) warn(gate.metadata, warning, progress);
    for (const auto& [name, build] : gate.base_workers) {
      const auto newer = gate.metadata.workers.find(name);
      if (newer == gate.metadata.workers.end() || build_text(newer->second) == build_text(build))
        continue;
      warn(gate.metadata,
           fmt::format("the worker {} was built differently, which a verdict may reflect: the base "
                       "with {}, and the candidate with {}",
                       name, build_text(build), build_text(newer->second)),
           progress);
    }
  }

  std::uint64_t seed_;
  bool strict_;
  bool explains_;
  std::optional<WorkerSet> own_base_;
  std::optional<WorkerSet> candidate_;
  MatchedWorkers matched_;
  std::vector<std::pair<WorkerComparison*, const ComparisonGroup*>> places_;
  std::int64_t room_bytes_ = std::min(available_memory_bytes() / 4, std::int64_t{2} << 30);
  std::map<const ComparisonGroup*, GatedCase> kept_;
  /// These times include computing the reference output.
  std::map<const ComparisonGroup*, double> first_pair_s_;
};

}  // namespace

std::unique_ptr<GatePlan> plan_worker_gate(const GateOptions& options, Progress& progress) {
  return std::make_unique<WorkerPlan>(options, progress);
}

}  // namespace pixbench
