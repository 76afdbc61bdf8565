#include "harness/engines/tune/evaluator.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "harness/measure/paired_round.h"
#include "harness/protocol/client.h"
#include "harness/stats/summary.h"

namespace pixbench::tune {
namespace {

/// Each entry is a number of rounds and a limit. After that many rounds, a candidate continues only
/// if its median time ratio to the best is under the limit.
constexpr std::array<std::pair<std::size_t, double>, 5> elimination_stages{
    {{1, 1.6}, {2, 1.15}, {3, 1.06}, {5, 1.01}, {9, 0.99}}};
constexpr double block_s = 0.01;
constexpr const char* candidate_name = "tune_candidate";

Fate fate_after(const Outcome& failure) {
  if (failure.status == Status::timeout || failure.declined) return Fate::cut_off;
  return failure.status == Status::wrong ? Fate::wrong : Fate::crashed;
}

}  // namespace

Evaluator::Evaluator(const Subject& subject, Search& search, Recompile recompile)
    : subject_(subject),
      search_(search),
      recompile_(std::move(recompile)),
      buffers_(subject.the_case, subject.scope.selection.seed,
               subject.selected.reference_for(subject.like)) {
  const Reference reference = subject.selected.reference_for(subject.like);
  for (const Size& size : {Size{3, 2}, Size{37, 5}, Size{5, 67}}) {
    Case small = subject.the_case;
    small.shape.width = size.width;
    small.shape.height = size.height;
    try {
      small.plan = plan_case(*reference.worker, small);
    } catch (const InputError&) {
      continue;
    }
    small_cases_.push_back({small, CaseBuffers(small, subject.scope.selection.seed, reference)});
  }
}

Outcome Evaluator::check_small_shapes(const std::string& variant, const RunConfig& config) {
  const std::shared_ptr process = subject_.selected.process_for(subject_.like);
  for (SmallCase& small : small_cases_) {
    VariantRunner runner(process, variant, small.the_case, config, small.buffers);
    runner.start();
    const Outcome& outcome = runner.outcome();
    if (outcome.failed()) return {outcome.status, "on a small image: " + outcome.reason};
  }
  return {};
}

SampleBlock Evaluator::sample_block() const {
  const double fewest = best_call_s_ < 2 * block_s ? 2 : 1;
  return {.count = static_cast<int>(std::clamp(block_s / best_call_s_, fewest, 20.0)),
          .warm_up = best_call_s_ < block_s};
}

Evaluator::Timing Evaluator::time_alone(VariantRunner& runner) {
  best_call_s_ = runner.quickest_call_s();
  const std::optional<Measurement> measured = runner.sample(sample_block());
  return measured ? Timing{Fate::best, measured->best_s(), measured->best_s()} : Timing{};
}

Evaluator::Timing Evaluator::time_against_best(VariantRunner& runner) {
  Timing timing;
  std::vector<double> ratios;
  for (const auto& [rounds, limit] : elimination_stages) {
    while (ratios.size() < rounds) {
      const auto best_s = paired_round({&runner, &*best_}, rounds_taken_++ % 2, sample_block());
      if (!best_s) return timing;
      timing.last_s = (*best_s)[0];
      best_call_s_ = (*best_s)[1];
      ratios.push_back(timing.last_s / best_call_s_);
    }
    timing.estimate_s = summarise(ratios).median * best_estimate_s_;
    if (summarise(ratios).median < limit) continue;
    timing.fate = rounds == 1 ? Fate::cut_off : Fate::timed;
    break;
  }
  return timing;
}

Outcome Evaluator::compare_with_best(Candidate& candidate, const std::filesystem::path& module) {
  const std::string variant = subject_.variant_name(candidate_name);
  if (!module.empty()) subject_.offer({{candidate_name, module}});
  RunConfig config = subject_.config;
  if (!candidate.knobs.empty()) config.execution.knobs = candidate.knobs;
  // The time limit is generous, since a first call includes page faults and, on a GPU, compilation.
  const double timeout_s = subject_.scope.timeout_s.value_or(default_timeout_s);
  const double limit_s = best_ && !subject_.on_gpu() && !subject_.tunes_knobs()
                             ? std::min(timeout_s, 0.4 + 6 * best_call_s_)
                             : timeout_s;
  VariantRunner runner(std::make_shared<WorkerProcess>(
                           subject_.selected.worker_of(subject_.like.name).program, limit_s),
                       variant, subject_.the_case, config, buffers_);
  runner.start();
  Timing timing;
  if (runner.outcome().ok()) timing = best_ ? time_against_best(runner) : time_alone(runner);
  runner.finish();
  // A block of samples has a looser time limit than a single call, so a stall does not end the
  // best.
  if (best_) best_->sample({.warm_up = false, .checked = true});
  if (best_ && !best_->outcome().ok()) {
    Outcome failure = best_->outcome();
    best_.reset();
    return failure;
  }

  Outcome outcome = runner.outcome();
  if (outcome.ok() && timing.fate == Fate::best) outcome = check_small_shapes(variant, config);
  if (!outcome.ok()) {
    candidate.fate = fate_after(outcome);
    candidate.reason = outcome.reason;
    return {};
  }
  candidate.fate = timing.fate;
  candidate.estimate_s = timing.estimate_s;
  if (timing.fate != Fate::best) return {};
  best_.emplace(std::move(runner));
  best_estimate_s_ = timing.estimate_s;
  best_call_s_ = timing.last_s;
  return {};
}

void Evaluator::drop_the_best(const std::string& reason, bool was_wrong) {
  const std::size_t index = ranking(search_).front();
  if (index == search_.start) throw InputError("the start failed when it ran again: " + reason);
  Candidate& best = search_.candidates[index];
  best.fate = was_wrong ? Fate::wrong : Fate::crashed;
  best.reason = "when it ran again: " + reason;
  best.estimate_s.reset();
}

void Evaluator::reload_the_best() {
  for (;;) {
    const std::size_t index = ranking(search_).front();
    const Candidate& best = search_.candidates[index];
    const Compiled compiled = recompile_ ? recompile_(index) : Compiled{};
    Candidate again{.reason = compiled.outcome.reason, .knobs = best.knobs};
    if (compiled.outcome.ok()) compare_with_best(again, compiled.module);
    if (again.estimate_s) {
      // New estimates must have the scale of the old ones.
      best_estimate_s_ = *best.estimate_s;
      return;
    }
    drop_the_best(again.reason, again.fate == Fate::wrong);
  }
}

void Evaluator::evaluate(Candidate& candidate, const std::filesystem::path& module) {
  for (;;) {
    const Outcome best = compare_with_best(candidate, module);
    if (best.ok()) return;
    drop_the_best(best.reason, best.status == Status::wrong);
    reload_the_best();
  }
}

}  // namespace pixbench::tune
