#include "harness/engines/score/score_engine.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/base/hash.h"
#include "harness/base/param_text.h"
#include "harness/base/stopwatch.h"
#include "harness/base/text.h"
#include "harness/engines/run/roofs.h"
#include "harness/engines/score/sustained_load.h"
#include "harness/measure/cache_check.h"
#include "harness/measure/floor_runner.h"
#include "harness/measure/machine.h"
#include "harness/measure/replay.h"
#include "harness/model/matching.h"
#include "harness/platform/cgroup.h"

namespace pixbench {
namespace {

// A change to these changes what a score means, and so needs a new version of the cases.
constexpr int score_batches = 10;
constexpr int samples_per_round = 10;

using TimedCases = std::vector<TimedCase*>;

std::vector<TimedCase> timed_cases(const std::vector<ScoreCase>& cases, const WorkerSet& workers) {
  std::vector<TimedCase> all;
  for (const ScoreCase& each : cases) {
    const RunConfig config = configure_run(*each.variant, each.the_case, {}, Purpose::timing);
    auto buffers = each.part == "all_threads"
                       ? all.back().buffers
                       : std::make_shared<CaseBuffers>(each.the_case, Selection().seed,
                                                       workers.reference_for(*each.variant));
    all.push_back({each, &workers, config, std::move(buffers),
                   blank_result(workers, *each.variant, each.the_case, config)});
  }
  return all;
}

void take_round(TimedCase& timed) {
  Result& result = timed.result;
  std::vector<double> rounds = result.measured.samples_s;
  VariantRunner runner = timed.fresh_runner(timed.config);
  runner.start();
  runner.sample({.count = samples_per_round, .checked = true});
  if (rounds.empty())
    refuse_cached_outputs(runner,
                          [&](const RunConfig& config) { return timed.fresh_runner(config); });
  result.outcome = runner.outcome();
  result.input_hash = timed.buffers->input_hash();
  if (!result.outcome.ok()) return;
  runner.report_times(result);
  rounds.push_back(result.measured.best_s());
  result.measured.samples_s = std::move(rounds);
  result.samples_asked = score_batches * rounds_per_batch;
}

void measure_floor(TimedCase& timed) {
  FloorRunner floor(timed.workers->process_for_floor(*timed.variant), timed.the_case,
                    timed.config.floor.value(), timed.config.cache, timed.buffers->in_driver());
  floor.sample(4);
  timed.result.floor_s = floor.best_s();
}

/// Returns the figure of the cases that `belongs` accepts, and puts each batch's in `batches`.
template <class Predicate>
Figure figure_among(const TimedCases& cases, Predicate belongs, double shared_error,
                    std::vector<double>* batches = nullptr) {
  const auto count = static_cast<double>(std::count_if(cases.begin(), cases.end(), belongs));
  std::vector<double> logarithms(score_batches);
  for (const TimedCase* timed : cases) {
    if (!belongs(timed)) continue;
    const std::vector<double> times = batch_logarithms(timed->result);
    for (std::size_t batch = 0; batch < times.size(); ++batch)
      logarithms[batch] += (std::log(timed->result.pixels() / 1e6) - times[batch]) / count;
  }
  if (batches != nullptr) {
    for (const double logarithm : logarithms) batches->push_back(std::exp(logarithm));
  }
  return figure_of(logarithms, shared_error);
}

std::string doubt_about(const ScorePart& part, const Run& run) {
  for (const auto& [name, build] : run.workers) {
    if (!build.optimised) return "the worker " + name + " is a debug or sanitizer build";
  }
  if (run.was_busy()) return "the machine was unsteady: other work or a quota held it back";
  if (part.margin() > widest_quoted_margin)
    return fmt::format("the machine was unsteady: the interval is wider than ±{:.0f}%",
                       100 * widest_quoted_margin);
  return "";
}

ScorePart part_of(const TimedCases& cases, const Run& run) {
  ScorePart part;
  static_cast<Figure&>(part) = figure_among(
      cases, [](const TimedCase*) { return true; }, mean_shared_error, &part.batches);
  part.doubt = doubt_about(part, run);
  for (const TimedCase* timed : cases) {
    const Result& result = timed->result;
    part.algorithms[result.algorithm] = figure_among(
        cases, [&](const TimedCase* each) { return each->result.algorithm == result.algorithm; },
        case_shared_error);
    if (!timed->group.empty())
      part.groups[timed->group] = figure_among(
          cases, [&](const TimedCase* each) { return each->group == timed->group; },
          mean_shared_error);
    part.cases += result.variant + pixels_key(result);
    for (const auto& [name, value] : result.params) part.cases += name + "=" + param_text(value);
    const WorkerFile& worker = timed->workers->worker_of(result.variant);
    const auto& hashes = worker.description.kernels;
    const auto known = hashes.find(split_at(result.variant, '/').at(1));
    part.kernels += known != hashes.end() ? known->second : hash_file(worker.path);
  }
  part.cases = hash_text(part.cases).substr(0, 16);
  part.kernels = hash_text(part.kernels).substr(0, 16);
  return part;
}

class ScoreRun {
 public:
  ScoreRun(const ScoreOptions& options, const ScoreList& list, Progress& progress)
      : options_(options),
        progress_(progress),
        workers_(options.scope.workers, "--worker", std::nullopt, options.scope.python, progress),
        all_(timed_cases(plan_score(list, workers_, options.device, progress), workers_)) {
    std::vector<VariantInfo> variants;
    std::vector<Case> cases;
    for (TimedCase& timed : all_) {
      variants.push_back(*timed.variant);
      cases.push_back(timed.the_case);
      parts_[timed.part].push_back(&timed);
    }
    score_ = {begin_run(workers_, variants, cases, {}, options.typed, progress),
              {list.version, !options.cases}};
  }

  Score measure(const std::function<void(const Score&)>& keep) {
    const Stopwatch elapsed;
    Run& run = score_.run;
    run.complete = take_rounds();
    if (run.complete) {
      for (const auto& [key, cases] : parts_) score_.figures.parts[key] = part_of(cases, run);
      for (TimedCase& timed : all_) measure_floor(timed);
      collect_results();
      run.machine.roofs = measure_roofs(workers_, run.results);
      run.duration_s = elapsed.seconds();
      if (options_.sustain_s) {
        keep(score_);
        run.complete = sustain();
      }
    }
    if (!run.complete) {
      score_.figures.parts.clear();
      collect_results();
    }
    run.duration_s = elapsed.seconds();
    return score_;
  }

 private:
  /// Without a score, only the failures are kept.
  void collect_results() {
    score_.run.results.clear();
    for (TimedCase& timed : all_) {
      Result& result = timed.result;
      if (result.outcome.failed())
        result.replay = replay_command("run", options_.scope, *timed.variant, timed.the_case,
                                       timed.config.execution);
      if (score_.run.complete || !result.outcome.ok()) score_.run.results.push_back(result);
    }
  }

  /// Returns false if a variant failed.
  bool take_rounds() {
    constexpr int rounds = score_batches * rounds_per_batch;
    // The first round computes the expected outputs too.
    constexpr double first_round_weight = 6;
    const ProgressPhase phase(progress_, rounds, rounds - 1 + first_round_weight);
    const double throttled_before_s = throttled_seconds();
    const LoadMeter load;
    for (int round = 0; round < rounds; ++round) {
      progress_.begin_step("a round of every case", round == 0 ? first_round_weight : 1);
      for (TimedCase& timed : all_) {
        if (!parts_.contains(timed.part)) continue;
        take_round(timed);
        const Outcome& outcome = timed.result.outcome;
        if (outcome.ok()) continue;
        if (outcome.failed() || timed.part != "gpu") return false;
        warn(score_.run,
             fmt::format("the GPU has no score, since {} was skipped: {}", timed.variant->name,
                         outcome.reason),
             progress_);
        parts_.erase("gpu");
      }
    }
    while (!parts_.contains(all_.back().part)) all_.pop_back();
    score_.run.throttled_s = throttled_seconds() - throttled_before_s;
    warn_if_throttled(score_.run, progress_);
    if (const auto warning = load.warning()) warn(score_.run, *warning, progress_);
    return true;
  }

  bool sustain() {
    for (const auto& [key, cases] : parts_) {
      if (key == "one_thread") continue;
      const std::optional<SustainedLoad> load =
          sustain_load(cases, options_.sustain_s.value(), progress_);
      if (!load) return false;
      score_.figures.sustained[key] = *load;
    }
    return true;
  }

  const ScoreOptions& options_;
  Progress& progress_;
  WorkerSet workers_;
  std::vector<TimedCase> all_;
  std::map<std::string, TimedCases> parts_;
  Score score_;
};

}  // namespace

Score measure_score(const ScoreOptions& options, const std::function<void(const Score&)>& keep,
                    Progress& progress) {
  return ScoreRun(options, read_score_list(options.cases), progress).measure(keep);
}

}  // namespace pixbench
