#include "harness/engines/run/run_engine.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <numeric>
#include <set>
#include <stdexcept>
#include <thread>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/engines/run/checkpoints.h"
#include "harness/engines/run/interleaved_run.h"
#include "harness/engines/run/roofs.h"
#include "harness/engines/run/thumbnails.h"
#include "harness/measure/machine.h"
#include "harness/measure/metadata.h"
#include "harness/platform/cgroup.h"

namespace pixbench {
namespace {

/// Returns a rough duration in seconds. Only the proportions matter, since they give the time left.
double weight_of(const CaseGroup& group) {
  const Case& first = group.front();
  const double reference_s = first.reference_steps() * 6e-9;
  const double sampling_s = std::min(24 * reference_s, 3 + 2 * std::min(reference_s, 3.0));
  return 0.1 + sampling_s +
         static_cast<double>(first.plan.bytes()) * 2e-8 * static_cast<double>(group.size());
}

void warn_now_if_busy(Progress& progress) {
  const LoadMeter meter;
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  if (const auto warning = meter.warning()) progress.warning(*warning);
}

/// Adds the results and thumbnails of one group of cases to the run.
void absorb(const Run& part, Run& run) {
  run.results.insert(run.results.end(), part.results.begin(), part.results.end());
  for (const auto& [algorithm, notes] : part.algorithms) {
    if (!notes.thumbnails.empty()) run.algorithms[algorithm] = notes;
  }
}

void note_resumption(const Checkpoints& checkpoints, Run& run, Progress& progress) {
  std::int64_t results = 0;
  const std::string now = run.started;
  for (const auto& [group, part] : checkpoints.earlier()) {
    run.started = std::min(run.started, part.started);
    run.duration_s += part.duration_s;
    run.throttled_s += part.throttled_s;
    results += std::ssize(part.results);
  }
  if (results > 0)
    warn(run,
         fmt::format("the run was resumed at {}, with {} from before", now,
                     counted(results, "result")),
         progress);
}

void run_groups(const ResolvedSelection& selected, const RunOptions& options,
                const std::vector<CaseGroup>& groups, Checkpoints& checkpoints, Run& run,
                Progress& progress) {
  const Run metadata = run;
  std::vector<std::size_t> waiting;
  double weight = 0;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (const auto part = checkpoints.earlier().find(index); part != checkpoints.earlier().end()) {
      absorb(part->second, run);
    } else {
      waiting.push_back(index);
      weight += weight_of(groups[index]);
    }
  }
  note_resumption(checkpoints, run, progress);

  const ProgressPhase phase(progress, waiting.size(), weight);
  bool can_draw = true;
  for (const std::size_t index : waiting) {
    const Case& first = groups[index].front();
    const std::string label = first.label().substr(0, first.label().rfind("/threads="));
    progress.begin_step(label, weight_of(groups[index]));
    const Stopwatch elapsed;
    const double throttled_before_s = throttled_seconds();
    Run part = metadata;
    const auto draw = [&](const Workload& workload) {
      if (!can_draw || !run.algorithms[first.algorithm].thumbnails.empty()) return;
      try {
        AlgorithmNotes& notes = part.algorithms[first.algorithm];
        notes.thumbnails = write_thumbnails(first, workload, options.out);
        notes.pictured_case = label;
      } catch (const std::runtime_error& error) {
        progress.note(fmt::format("the report will have no pictures: {}", error.what()));
        can_draw = false;
      }
    };
    try {
      run_interleaved(selected, options.samples, groups[index], draw, part.results);
    } catch (const Interrupted&) {
      absorb(part, run);
      throw;
    }
    part.duration_s = elapsed.seconds();
    part.throttled_s = throttled_seconds() - throttled_before_s;
    run.throttled_s += part.throttled_s;
    absorb(part, run);
    checkpoints.save(index, part);
  }
}

void warn_of_required_skips(const ResolvedSelection& selected, Run& run, Progress& progress) {
  for (const VariantInfo& variant : selected.variants()) {
    const auto broken =
        std::find_if(run.results.begin(), run.results.end(), [&](const Result& result) {
          return result.variant == variant.name &&
                 breaks_requirement(selected.scope().selection, variant.name, result.outcome);
        });
    if (broken != run.results.end())
      warn(run,
           fmt::format("{} is required, but was skipped: {}", variant.name, broken->outcome.reason),
           progress);
  }
}

void warn_of_older_workers(const ResolvedSelection& selected, Run& run, Progress& progress) {
  std::set<std::string> names;
  for (const VariantInfo& variant : selected.variants()) {
    if (!variant.checks_calls) names.insert(selected.worker_of(variant.name).description.name);
  }
  for (const std::string& name : names)
    warn(run,
         fmt::format("the worker {} cannot check its timed calls, so they all have one input, and "
                     "skipped work may go unnoticed",
                     name),
         progress);
}

}  // namespace

FinishedRun run_variants(const ResolvedSelection& selected, const RunOptions& options,
                         Progress& progress) {
  FinishedRun finished{begin_run(selected, selected.variants(), selected.cases(),
                                 selected.scope().selection, options.typed, progress)};
  Run& run = finished.run;
  const std::vector<CaseGroup> groups = group_by_pixels(selected.cases());
  Checkpoints checkpoints(selected, options, run.machine, groups, progress);
  warn_of_older_workers(selected, run, progress);
  warn_now_if_busy(progress);
  const Stopwatch elapsed;
  const LoadMeter load;
  try {
    run_groups(selected, options, groups, checkpoints, run, progress);
    run.machine.roofs = measure_roofs(selected, run.results);
    run.complete = true;
  } catch (const Interrupted& caught) {
    finished.interruption = caught;
    // If nothing was measured, do not overwrite an earlier run's files with empty ones.
    if (run.results.empty() &&
        std::filesystem::exists(std::filesystem::path(options.out) / "results.json"))
      throw;
    warn(run,
         "the run was interrupted, and holds only the results that had finished; --resume goes on",
         progress);
  } catch (const std::exception& error) {
    if (run.results.empty()) throw;
    warn(run, fmt::format("the run stopped early: {}", error.what()), progress);
  }
  run.duration_s += elapsed.seconds();
  warn_if_throttled(run, progress);
  if (const auto warning = load.warning()) warn(run, *warning, progress);
  warn_of_required_skips(selected, run, progress);
  return finished;
}

}  // namespace pixbench
