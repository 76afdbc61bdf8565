#include "harness/gate/hearing.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/driver/console.h"
#include "harness/system/host.h"

namespace pixbench {
namespace {

// Each holds a few file descriptors, of which a process often may have only 1,024.
constexpr std::size_t most_kept_arenas = 100;
constexpr double seconds_between_log_lines = 10;
// A short budget is to cost precision, and not to let a wrong result through.
constexpr double grace_for_checks_s = 10;

/// Keeps inputs and expected outputs from look to look while there is room, since the reference
/// may take longer than all the pairs.
class Arenas {
 public:
  Arenas(const Roster& judge, std::uint64_t seed) : judge_(judge), seed_(seed) {}

  PairResult run_pair_of(const Trial& trial, const TrialGroup& group, std::mt19937_64& random) {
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
    if (held.input_hash.empty() && held.arena->has_expected())
      held.input_hash = held.arena->workload().input_hash();
    return result;
  }

  /// Empty if nothing ran on the group's pixels.
  [[nodiscard]] const std::string& input_hash(const TrialGroup& group) const {
    return held_.at(&group).input_hash;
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

std::size_t count_undecided(const Docket& docket) {
  std::size_t count = 0;
  for (const TrialGroup& group : docket.groups)
    count += std::count_if(group.begin(), group.end(), std::not_fn(std::mem_fn(&Trial::decided)));
  return count;
}

}  // namespace

bool hear(Docket& docket, const PairedTest& test, const GateCommand& command,
          const Roster& candidate, const Stopwatch& elapsed) {
  std::vector<int> stages(PairedTest::looks.begin(), PairedTest::looks.end());
  // A wrong result is found by the first pair, so every case has that before any has a second.
  if (command.budget_s) stages.insert(stages.begin(), 1);
  Arenas arenas(candidate, command.scope.selection.seed);
  std::mt19937_64 random(command.scope.selection.seed);
  for (const int pairs : stages) {
    const std::size_t undecided = count_undecided(docket);
    Progress progress(undecided, static_cast<double>(undecided), seconds_between_log_lines);
    for (TrialGroup& group : docket.groups) {
      for (Trial& trial : group) {
        if (trial.decided) continue;
        Result& subject = trial.judgement.subject;
        progress.begin_step(
            fmt::format("up to pair {}: {} on {}", pairs, subject.variant, subject.case_label), 1);
        while (!trial.decided && std::ssize(trial.judgement.pairs) < pairs) {
          if (command.budget_s &&
              elapsed.seconds() >= *command.budget_s + (pairs == 1 ? grace_for_checks_s : 0))
            return false;
          const Stopwatch spent;
          trial.record(arenas.run_pair_of(trial, group, random));
          trial.judgement.duration_s += spent.seconds();
          subject.input_hash = arenas.input_hash(group);
        }
        if (!trial.decided && pairs >= PairedTest::looks.front()) trial.look(test);
      }
      arenas.leave(group);
    }
  }
  return true;
}

}  // namespace pixbench
