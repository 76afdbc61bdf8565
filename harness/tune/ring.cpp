#include "harness/tune/ring.h"

#include <algorithm>

#include "harness/stats/summary.h"

namespace pixbench::tune {
namespace {

/// A candidate goes on to that many rounds only while its ratio to the best is under the limit.
constexpr std::array<std::pair<std::size_t, double>, 3> ring_stages{
    {{1, 1.6}, {3, 1.06}, {9, 0.99}}};
constexpr double turn_s = 0.01;

}  // namespace

Ring::Ring(const Subject& subject)
    : subject_(subject),
      reference_(subject.fleet.process_for_harness(subject.the_case.algorithm)),
      arena_(subject.the_case, subject.scope.selection.seed, *reference_) {
  for (const Size& size : {Size{3, 2}, Size{37, 5}, Size{5, 67}}) {
    Case small = subject.the_case;
    small.shape.width = size.width;
    small.shape.height = size.height;
    try {
      small.plan = plan_case(*reference_, small);
    } catch (const InputError&) {
      continue;
    }
    small_arenas_.emplace_back(small, subject.scope.selection.seed, *reference_);
  }
}

Outcome Ring::check_small_shapes(const VariantInfo& variant) {
  const auto process = subject_.fleet.process_for(subject_.like);
  for (Arena& arena : small_arenas_) {
    Outcome outcome = arena.admit(*process, variant, subject_.entry);
    if (outcome.ok()) outcome = arena.check(*process, {.op = "run"}, subject_.entry).outcome;
    if (outcome.failed()) return {outcome.status, "on a small image: " + outcome.reason};
  }
  reference_->end();
  return {};
}

std::optional<double> Ring::take_turn(WorkerProcess& process, Outcome& outcome) const {
  const Reply reply =
      process.ask({.op = "sample",
                   .count = static_cast<int>(std::clamp(turn_s / best_run_s_, 2.0, 20.0)),
                   .warm_up = best_run_s_ < turn_s,
                   .cache = subject_.scope.selection.cache_for(subject_.like)},
                  {});
  process.pause();
  outcome = reply.outcome;
  if (!outcome.ok()) return std::nullopt;
  return *std::min_element(reply.samples_s.begin(), reply.samples_s.end());
}

void Ring::judge(const std::filesystem::path& module, Candidate& candidate) {
  VariantInfo variant = subject_.like;
  variant.name = subject_.variant_name("tune_candidate");
  subject_.offer({{"tune_candidate", module}});
  // A first run also pays for page faults, and on a device for compiling.
  const double patience_s = subject_.scope.timeout_s.value_or(default_timeout_s);
  const double limit_s =
      best_ && !subject_.on_gpu() ? std::min(patience_s, 0.4 + 6 * best_run_s_) : patience_s;
  auto process =
      std::make_unique<WorkerProcess>(subject_.fleet.worker_of(subject_.like.name).path, limit_s);

  Outcome outcome = arena_.admit(*process, variant, subject_.entry);
  reference_->end();
  if (outcome.ok()) {
    const Checked checked = arena_.check(*process, {.op = "run"}, subject_.entry);
    outcome = checked.outcome;
    if (outcome.ok() && !best_) best_run_s_ = checked.reply.samples_s.front();
  }

  std::vector<double> ratios;
  std::optional<double> own_s;
  candidate.fate = Fate::best;
  for (const auto& [rounds, limit] : ring_stages) {
    while (outcome.ok() && ratios.size() < rounds && (own_s = take_turn(*process, outcome)) &&
           best_) {
      Outcome best_outcome;
      const std::optional<double> best_s = take_turn(*best_, best_outcome);
      if (!best_s) {
        best_.reset();
        throw BestFailed{best_outcome};
      }
      ratios.push_back(*own_s / (best_run_s_ = *best_s));
    }
    if (!outcome.ok() || !best_) break;
    if (summarise(ratios).median < limit) continue;
    candidate.fate = rounds == 1 ? Fate::cut_off : Fate::timed;
    break;
  }
  if (outcome.ok() && candidate.fate == Fate::best) outcome = check_small_shapes(variant);
  if (!outcome.ok()) {
    candidate.fate = outcome.status == Status::timeout ? Fate::cut_off
                     : outcome.status == Status::wrong ? Fate::wrong
                                                       : Fate::crashed;
    candidate.reason = outcome.reason;
    return;
  }
  candidate.estimate_s = best_ ? summarise(ratios).median * best_estimate_s_ : *own_s;
  if (candidate.fate != Fate::best) return;
  best_ = std::move(process);
  best_estimate_s_ = *candidate.estimate_s;
  best_run_s_ = *own_s;
}

}  // namespace pixbench::tune
