
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/driver/heading.h"
#include "harness/gate/docket.h"
#include "harness/gate/gates.h"
#include "harness/gate/hearing.h"
#include "harness/system/host.h"
#include "reports/figures.h"

namespace pixbench {
namespace {

// Each holds a few file descriptors, of which a process often may have only 1,024.
constexpr std::size_t most_kept_arenas = 100;

/// Keeps inputs and expected outputs from look to look while there is room, since the reference
/// may take longer than all the pairs.
class Arenas {
 public:
  Arenas(const Roster& judge, std::uint64_t seed) : judge_(judge), seed_(seed) {}

  PairResult run_pair_of(Trial& trial, const TrialGroup& group, std::mt19937_64& random) {
    const Case& the_case = trial.candidate.the_case;
    Held& held = held_[&group];
    if (!held.arena) {
      held.reference = judge_.process_for_harness(the_case.algorithm);
      held.arena = std::make_unique<Arena>(the_case, seed_, *held.reference);
      held.bytes = 2 * the_case.plan.bytes();
      held_bytes_ += held.bytes;
    }
    PairResult result = run_pair(trial.base, trial.candidate, *held.arena, trial.cache, random);
    held.reference->end();
    if (held.input_hash.empty()) held.input_hash = held.arena->input_hash();
    trial.judgement.subject.input_hash = held.input_hash;
    return result;
  }

  void leave(const TrialGroup& group) {
    const auto held = held_.find(&group);
    const bool needed = !std::all_of(group.begin(), group.end(), std::mem_fn(&Trial::decided));
    if (held == held_.end() ||
        (needed && held_bytes_ <= room_bytes_ && held_.size() <= most_kept_arenas))
      return;
    held_bytes_ -= held->second.bytes;
    held_.erase(held);
  }

 private:
  struct Held {
    std::unique_ptr<WorkerProcess> reference;
    std::unique_ptr<Arena> arena;
    std::int64_t bytes = 0;
    std::string input_hash;
  };

  const Roster& judge_;
  std::uint64_t seed_;
  std::int64_t room_bytes_ = std::min(available_memory_bytes() / 4, std::int64_t{2} << 30);
  std::int64_t held_bytes_ = 0;
  std::map<const TrialGroup*, Held> held_;
};

Gate begin_gate(const GateCommand& command, const Docket& docket, const Roster& base,
                const Roster& candidate) {
  Gate gate{.heading = begin_run(candidate, docket.variants, docket.cases, command.scope.selection,
                                 command.typed),
            .base_source = source_of(base, docket.base_variants),
            .base_workers = builds_of(base, docket.base_variants)};
  for (const std::string& warning : docket.warnings) warn(gate.heading, warning);
  for (const auto& [name, build] : gate.base_workers) {
    const auto newer = gate.heading.workers.find(name);
    if (newer != gate.heading.workers.end() && build_text(newer->second) != build_text(build)) {
      warn(gate.heading, fmt::format("the worker {} was built differently, which a verdict may "
                                     "reflect: the base with {}, and the candidate with {}",
                                     name, build_text(build), build_text(newer->second)));
    }
  }
  return gate;
}

}  // namespace

int gate_workers(const GateCommand& command) {
  const Stopwatch elapsed;
  const Scope& scope = command.scope;
  std::optional<Roster> own_base;
  if (!command.base.empty()) own_base.emplace(command.base, "--base", scope.timeout_s);
  const Roster candidate(scope.workers, "--candidate", scope.timeout_s);
  // Its variants would pass as removed.
  if (!candidate.warnings().empty())
    throw InputError("the candidate is broken: " + candidate.warnings().front());
  const Roster& base = own_base ? *own_base : candidate;
  Docket docket = make_docket(command, base, candidate);
  Agenda agenda{.gate = begin_gate(command, docket, base, candidate), .compared = docket.compared};
  std::vector<std::pair<Trial*, const TrialGroup*>> places;
  for (TrialGroup& group : docket.groups) {
    for (Trial& trial : group) {
      agenda.contests.push_back(&trial);
      places.emplace_back(&trial, &group);
    }
  }
  Arenas arenas(candidate, scope.selection.seed);
  agenda.run_pair = [&](std::size_t index, std::mt19937_64& random) {
    return arenas.run_pair_of(*places[index].first, *places[index].second, random);
  };
  agenda.leave = [&](std::size_t index) {
    const auto [trial, group] = places[index];
    if (trial == &group->back()) arenas.leave(*group);
  };
  return hear(std::move(agenda), command, elapsed);
}

}  // namespace pixbench
