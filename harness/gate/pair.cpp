#include "harness/gate/pair.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "harness/stats/summary.h"
#include "harness/system/host.h"
#include "harness/system/stopwatch.h"

namespace pixbench {
namespace {

// A run this long needs no warm-up but its check.
constexpr double slow_run_s = 0.25;

struct Pace {
  /// Even, so that each side is first in half of them.
  int rounds;
  int samples_per_turn;
  bool warm_each_turn;
};

/// Most noise changes from run to run, so rounds average it out as well as pairs do. They get
/// a little longer than it took to start and check the pair.
Pace pace_for(double run_s, double setup_s) {
  const double rounds_s = std::clamp(2 * setup_s, 0.05, 0.25);
  if (run_s > slow_run_s) return {2, 1, false};
  if (run_s > 0.02) return {6, 1, false};
  // A stopped process wakes cold, and its helpers asleep. One short run does not get over that.
  if (run_s < 0.2e-3) return {8, 2, true};
  return {2 * std::clamp(static_cast<int>(rounds_s / (8 * run_s)), 3, 16), 2, false};
}

/// Neighbours in the affinity mask, from a place that changes from pair to pair.
std::vector<int> pick_cpus(int count, std::mt19937_64& random) {
  std::vector<int> cpus = allowed_cpus();
  std::rotate(cpus.begin(), cpus.begin() + static_cast<std::ptrdiff_t>(random() % cpus.size()),
              cpus.end());
  cpus.resize(std::min<std::size_t>(cpus.size(), count));
  return cpus;
}

/// One side's process. It is stopped whenever it is not its turn.
class Player {
 public:
  Player(const Side& side, Arena& arena, CacheState cache)
      : outcome(side.entry.outcome), side_(side), arena_(arena), cache_(cache) {}

  void start(const std::vector<int>& cpus, int heap_offset) {
    if (!outcome.ok()) return;
    process_ = side_.roster->process_for(*side_.variant);
    // A device's driver has threads of its own.
    if (!side_.entry.device) process_->confine_to(cpus);
    Entry entry = side_.entry;
    entry.heap_offset = heap_offset;
    outcome = arena_.admit(*process_, *side_.variant, entry, side_.the_case);
    check("");
  }

  void check(const std::string& when_wrong) {
    if (!outcome.ok()) return;
    const Checked checked = arena_.check(*process_, {.op = "run"}, side_.entry);
    process_->pause();
    outcome = checked.outcome;
    if (outcome.ok()) checked_run_s = checked.reply.samples_s.front();
    if (outcome.status == Status::wrong) outcome.reason.insert(0, when_wrong);
  }

  /// The best of the turn's samples, or infinity if the process failed.
  double take_turn(int samples, bool warm_up) {
    double best = std::numeric_limits<double>::infinity();
    if (!outcome.ok()) return best;
    const Reply reply =
        process_->ask({.op = "sample", .count = samples, .warm_up = warm_up, .cache = cache_}, {});
    process_->pause();
    outcome = reply.outcome;
    if (reply.device) clock = reply.device->clock;
    for (const double seconds : reply.samples_s) best = std::min(best, seconds);
    return best;
  }

  /// Returns the time of a run.
  double warm_up() {
    return checked_run_s > slow_run_s ? checked_run_s
                                      : std::min(checked_run_s, take_turn(1, false));
  }

  Outcome outcome;
  double checked_run_s = 0;
  std::string clock = "wall";

 private:
  const Side& side_;
  Arena& arena_;
  CacheState cache_;
  std::unique_ptr<WorkerProcess> process_;
};

/// The base is player 0.
std::optional<PairTimes> play_rounds(std::array<Player, 2>& players, const Pace& pace,
                                     std::mt19937_64& random) {
  std::vector<int> openers(pace.rounds);
  std::fill_n(openers.begin(), pace.rounds / 2, 1);
  std::shuffle(openers.begin(), openers.end(), random);
  std::array<std::vector<double>, 2> turns_s;
  std::vector<double> log_ratios;
  for (const int opener : openers) {
    for (const int side : {opener, 1 - opener}) {
      turns_s[side].push_back(players[side].take_turn(pace.samples_per_turn, pace.warm_each_turn));
      if (!players[side].outcome.ok()) return std::nullopt;
    }
    log_ratios.push_back(std::log(turns_s[1].back() / turns_s[0].back()));
  }
  return PairTimes{std::exp(summarise(log_ratios).median), summarise(turns_s[0]).best,
                   summarise(turns_s[1]).best};
}

}  // namespace

PairResult run_pair(const Side& base, const Side& candidate, Arena& arena, CacheState cache,
                    std::mt19937_64& random) {
  const Stopwatch setup;
  if (arena.has_expected()) arena.workload().move_to_fresh_pages();
  const int threads =
      std::max(base.entry.threads, candidate.entry.threads) * candidate.entry.ranks.value_or(1);
  const std::vector<int> cpus = pick_cpus(threads, random);
  const auto heap_offset = static_cast<int>(random() % 256 * 16);
  const std::size_t first = random() % 2;
  const std::array<std::size_t, 2> order{first, 1 - first};

  std::array<Player, 2> players{Player(base, arena, cache), Player(candidate, arena, cache)};
  const auto both_ok = [&] { return players[0].outcome.ok() && players[1].outcome.ok(); };
  for (const std::size_t side : order) players[side].start(cpus, heap_offset);
  std::optional<PairTimes> times;
  if (both_ok()) {
    double slower_s = 0;
    for (const std::size_t side : order) slower_s = std::max(slower_s, players[side].warm_up());
    times = play_rounds(players, pace_for(slower_s, setup.seconds()), random);
  } else if (players[1].outcome.ok()) {
    // What a kernel leaves in its scratch memory shows only in later runs.
    players[1].take_turn(3, false);
  }
  if (times && players[0].clock != players[1].clock)
    players[0].outcome =
        Outcome::decline("its clock is " + players[0].clock + ", not " + players[1].clock);
  for (const std::size_t side : order)
    players[side].check("right at first, but wrong after timing: ");
  return {players[0].outcome, players[1].outcome, both_ok() ? times : std::nullopt,
          players[1].clock, arena.reference_gave_up()};
}

}  // namespace pixbench
