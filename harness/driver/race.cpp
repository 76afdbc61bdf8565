#include "harness/driver/race.h"

#include <algorithm>
#include <list>
#include <map>

#include <fmt/format.h>

#include "harness/driver/heading.h"
#include "harness/driver/interrupt.h"
#include "harness/driver/replay.h"
#include "harness/system/cgroup.h"
#include "harness/system/host.h"

namespace pixbench {
namespace {

constexpr int default_samples = 20;
constexpr int fewest_samples = 3;
constexpr int turns = 4;
constexpr int floor_samples_per_turn = 2;
constexpr double sampling_budget_s = 3;
// A run this long refills the caches many times over by itself.
constexpr double longest_warmed_run_s = 0.25;

/// One variant in one process. Cases that would run it in the same way share it.
struct Contestant {
  const VariantInfo* variant;
  Entry entry;
  std::unique_ptr<WorkerProcess> process;
  Outcome outcome;
  bool wrong_at_first = false;
  double max_error = 0;
  double quickest_run_s = 0;
  int wanted = 0;
  std::int64_t batch = 1;
  std::vector<double> samples;
  double throttled_s = 0;
  std::map<std::string, double> counters;
  std::optional<DeviceState> device_state;
  std::optional<JobReport> job;

  [[nodiscard]] int missing() const {
    return outcome.ok() ? wanted - static_cast<int>(samples.size()) : 0;
  }
};

/// Whose floor: a kind of device and its number, or no kind and a number of threads.
using FloorKey = std::pair<std::string, int>;

struct Floor {
  std::unique_ptr<WorkerProcess> process;
  CacheState cache;
  std::optional<double> best_s;
};

FloorKey floor_key(const Contestant& contestant, const Case& the_case) {
  if (contestant.entry.device) return {contestant.variant->device, *contestant.entry.device};
  return {"", the_case.threads == all_threads ? usable_threads() : the_case.threads};
}

class Race {
 public:
  Race(const Fleet& fleet, const RunCommand& command, const Case& first)
      : fleet_(fleet),
        command_(command),
        first_(first),
        reference_(fleet.process_for_harness(first.algorithm)),
        arena_(first, command.scope.selection.seed, *reference_) {}

  /// Gives the variant its first check, unless an earlier case already runs it in this way.
  const Contestant& admit(const VariantInfo& variant, const Case& the_case) {
    const Entry entry = enter(variant, the_case, Purpose::timing);
    for (const Contestant& other : contestants_) {
      if (other.variant == &variant && entry.outcome.ok() && other.entry.outcome.ok() &&
          other.entry.threads == entry.threads && other.entry.isa == entry.isa &&
          other.entry.device == entry.device && !entry.ranks) {
        return other;
      }
    }
    Contestant& next =
        contestants_.emplace_back(Contestant{&variant, entry, fleet_.process_for(variant)});
    next.outcome = arena_.admit(*next.process, variant, entry, the_case);
    reference_->end();
    if (next.outcome.ok()) {
      const Checked checked = arena_.check(*next.process, {.op = "run"}, entry);
      next.outcome = checked.outcome;
      next.wrong_at_first = !checked.outcome.ok();
      next.max_error = checked.max_error;
      next.wanted = command_.samples.value_or(default_samples);
      if (next.outcome.ok()) next.quickest_run_s = checked.reply.samples_s.front();
    }
    rest(next);
    // A cluster may have no room for the next job until this one has ended.
    const bool runs_alone = entry.ranks && (!the_case.launcher.empty() ||
                                            the_case.plan.bytes() > available_memory_bytes() / 8);
    for (int turn = 0; runs_alone && next.missing() > 0; ++turn) take_turn(next, turn);
    return next;
  }

  void add_floor(const Contestant& contestant, const FloorKey& key) {
    if (floors_.contains(key)) return;
    const VariantInfo& variant = *contestant.variant;
    Floor& floor = floors_[key] = {
        fleet_.process_for_harness(variant.device.empty() ? first_.algorithm : variant.name),
        command_.scope.selection.cache_for(variant)};
    const Entry entry = variant.device.empty() ? Entry{.threads = key.second} : contestant.entry;
    if (prepare_floor(*floor.process, first_, variant.device, entry).ok() &&
        bind_buffers(*floor.process, arena_.workload(), Arrangement::planar).ok()) {
      floor.process->pause();
    } else {
      floor.process.reset();
    }
  }

  void take_turns() {
    for (int turn = 0; turn < turns; ++turn) {
      for (Contestant& contestant : contestants_) {
        if (contestant.missing() > 0) take_turn(contestant, turn);
      }
      for (auto& [key, floor] : floors_) {
        if (floor.process) take_turn(floor);
      }
    }
  }

  [[nodiscard]] std::optional<double> floor_s(const FloorKey& key) const {
    return floors_.at(key).best_s;
  }
  [[nodiscard]] Arena& arena() { return arena_; }

 private:
  static void rest(Contestant& contestant) {
    if (contestant.missing() > 0) {
      contestant.process->pause();
    } else {
      contestant.process->end();
    }
  }

  /// The ranks' times are those of the best sample, and all else is the last turn's.
  static void note_job(Contestant& contestant, const Reply& reply) {
    const auto least = [](const std::vector<double>& times) {
      return *std::min_element(times.begin(), times.end());
    };
    JobReport report = *reply.job;
    if (contestant.job && least(contestant.samples) < least(reply.samples_s))
      report.state.per_rank = contestant.job->state.per_rank;
    contestant.job = std::move(report);
  }

  void take_turn(Contestant& contestant, int turn) {
    const bool slow = contestant.quickest_run_s > longest_warmed_run_s;
    const int share = (contestant.missing() + turns - turn - 1) / (turns - turn);
    // The first run paid for page faults, so one real sample comes before the budget is applied.
    const Request request{.op = "sample",
                          .count = slow && turn == 0 ? 1 : share,
                          .warm_up = !slow,
                          .cache = command_.scope.selection.cache_for(*contestant.variant)};
    const double throttled_before_s = throttled_seconds();
    Reply reply;
    if (request.count == contestant.missing()) {
      Checked checked = arena_.check(*contestant.process, request, contestant.entry);
      reply = std::move(checked.reply);
      reply.outcome = checked.outcome;
      if (reply.outcome.status == Status::wrong)
        reply.outcome.reason.insert(0, "right at first, but wrong after timing: ");
      contestant.max_error = std::max(contestant.max_error, checked.max_error);
    } else {
      reply = contestant.process->ask(request, {});
    }
    contestant.outcome = reply.outcome;
    contestant.counters = reply.counters;
    contestant.throttled_s += throttled_seconds() - throttled_before_s;
    // Throttling in any turn is worth knowing of.
    if (reply.device && (!contestant.device_state || contestant.device_state->throttling.empty()))
      contestant.device_state = reply.device;
    if (reply.job && reply.outcome.ok()) note_job(contestant, reply);
    contestant.batch = std::max(contestant.batch, reply.batch);
    for (const double seconds : reply.samples_s) {
      contestant.samples.push_back(seconds);
      contestant.quickest_run_s = std::min(contestant.quickest_run_s, seconds);
    }
    if (turn == 0 && !command_.samples && contestant.missing() > 0) {
      // At least one sample is left for a last turn, which is the one that is checked.
      const int least = std::max(fewest_samples, request.count + 1);
      contestant.wanted = static_cast<int>(std::clamp<double>(
          sampling_budget_s / contestant.quickest_run_s, least, default_samples));
    }
    rest(contestant);
  }

  static void take_turn(Floor& floor) {
    const Reply reply = floor.process->ask(
        {.op = "sample", .count = floor_samples_per_turn, .cache = floor.cache}, {});
    for (const double seconds : reply.samples_s)
      floor.best_s = std::min(floor.best_s.value_or(seconds), seconds);
    floor.process->pause();
    if (!reply.outcome.ok()) floor.process.reset();
  }

  const Fleet& fleet_;
  const RunCommand& command_;
  const Case& first_;
  std::unique_ptr<WorkerProcess> reference_;
  Arena arena_;
  std::list<Contestant> contestants_;
  std::map<FloorKey, Floor> floors_;
};

Result result_of(const Fleet& fleet, const RunCommand& command, const Case& the_case,
                 const Contestant& contestant) {
  const VariantInfo& variant = *contestant.variant;
  Result result = blank_result(fleet, command.scope.selection, variant, the_case, contestant.entry);
  result.outcome = contestant.outcome;
  if (result.outcome.status == Status::skipped) {
    result.threads_used.reset();
    result.isa.reset();
    return result;
  }
  if (result.outcome.failed()) {
    result.replay = replay_command(contestant.wrong_at_first ? "check" : "run", command.scope,
                                   variant, the_case, contestant.entry);
    if (!contestant.wrong_at_first && command.samples)
      result.replay += fmt::format(" --samples {}", *command.samples);
    return result;
  }
  if (contestant.device_state) {
    result.device_state = *contestant.device_state;
    result.clock = result.device_state.clock;
  }
  if (contestant.job) {
    result.job = contestant.job->state;
    result.threads_used = contestant.job->threads;
    result.floor_s = contestant.job->floor_s;
  }
  result.max_error = contestant.max_error;
  result.samples_s = contestant.samples;
  result.samples_asked = command.samples.value_or(default_samples);
  result.batch = contestant.batch;
  result.throttled_s = contestant.throttled_s;
  result.counters = contestant.counters;
  return result;
}

}  // namespace

void race(const Fleet& fleet, const RunCommand& command, const std::vector<Case>& cases,
          const std::function<void(const Workload&)>& show, std::vector<Result>& results) {
  Race race(fleet, command, cases.front());
  std::vector<std::pair<const Case*, const Contestant*>> entries;
  const auto report = [&] {
    if (entries.empty()) return;
    // Skipped results carry the hash too, so that they line up with other runs.
    if (race.arena().input_hash().empty() &&
        std::any_of(cases.begin(), cases.end(), [](const Case& each) { return !each.ranks; }))
      race.arena().make_buffers();
    const std::string input_hash = race.arena().input_hash();
    for (const auto& [the_case, contestant] : entries) {
      Result& result = results.emplace_back(result_of(fleet, command, *the_case, *contestant));
      result.input_hash = input_hash;
      if (result.outcome.ok() && !the_case->ranks)
        result.floor_s = race.floor_s(floor_key(*contestant, *the_case));
    }
  };

  try {
    for (const Case& the_case : cases) {
      for (const VariantInfo* variant : fleet.variants_of(the_case.algorithm)) {
        if (!meets(*variant, the_case, cases)) continue;
        const Contestant& contestant = race.admit(*variant, the_case);
        entries.emplace_back(&the_case, &contestant);
        // A job measures its own.
        if (contestant.outcome.ok() && !the_case.ranks)
          race.add_floor(contestant, floor_key(contestant, the_case));
      }
    }
    race.take_turns();
  } catch (const Interrupted&) {
    std::erase_if(entries, [](const auto& entry) {
      return entry.second->missing() > 0 || entry.second->outcome.status == Status::skipped;
    });
    report();
    throw;
  }
  if (race.arena().has_expected()) show(race.arena().workload());
  report();
}

}  // namespace pixbench
