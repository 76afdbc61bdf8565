#include <algorithm>
#include <chrono>
#include <filesystem>
#include <numeric>
#include <thread>

#include <fmt/format.h>

#include "harness/driver/checkpoints.h"
#include "harness/driver/console.h"
#include "harness/driver/heading.h"
#include "harness/driver/history_commands.h"
#include "harness/driver/interrupt.h"
#include "harness/driver/machine.h"
#include "harness/driver/race.h"
#include "harness/driver/roofs.h"
#include "harness/driver/thumbnails.h"
#include "harness/system/cgroup.h"
#include "harness/system/exit_status.h"
#include "reports/files.h"
#include "reports/html_report.h"
#include "reports/record.h"
#include "reports/results_table.h"
#include "reports/text.h"

namespace pixbench {
namespace {

/// A guess in seconds. Only the proportions matter, for the time left.
double weight_of(const CaseGroup& group) {
  const Case& first = group.front();
  const double reference_s = first.reference_steps() * 6e-9;
  const double sampling_s = std::min(24 * reference_s, 3 + 2 * std::min(reference_s, 3.0));
  return 0.1 + sampling_s +
         static_cast<double>(first.plan.bytes()) * 2e-8 * static_cast<double>(group.size());
}

void warn_now_if_busy() {
  const LoadMeter meter;
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  if (const auto warning = meter.warning()) print_warning(*warning);
}

/// Adds what one group of cases gave to the run.
void absorb(const Run& part, Run& run) {
  run.results.insert(run.results.end(), part.results.begin(), part.results.end());
  for (const auto& [algorithm, notes] : part.algorithms) {
    if (!notes.thumbnails.empty()) run.algorithms[algorithm] = notes;
  }
}

void note_resumption(const Checkpoints& checkpoints, Run& run) {
  std::int64_t results = 0;
  const std::string now = run.started;
  for (const auto& [group, part] : checkpoints.earlier()) {
    run.started = std::min(run.started, part.started);
    run.duration_s += part.duration_s;
    run.throttled_s += part.throttled_s;
    results += std::ssize(part.results);
  }
  if (results > 0)
    warn(run, fmt::format("the run was resumed at {}, with {} from before", now,
                          counted(results, "result")));
}

void run_groups(const RunCommand& command, const Fleet& fleet, const std::vector<CaseGroup>& groups,
                Checkpoints& checkpoints, Run& run) {
  const Run heading = run;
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
  note_resumption(checkpoints, run);

  Progress progress(waiting.size(), weight, 0);
  bool can_draw = true;
  for (const std::size_t index : waiting) {
    const Case& first = groups[index].front();
    const std::string label = first.label().substr(0, first.label().rfind("/threads="));
    progress.begin_step(label, weight_of(groups[index]));
    const Stopwatch elapsed;
    const double throttled_before_s = throttled_seconds();
    Run part = heading;
    const auto draw = [&](const Workload& workload) {
      if (!can_draw || !run.algorithms[first.algorithm].thumbnails.empty()) return;
      try {
        AlgorithmNotes& notes = part.algorithms[first.algorithm];
        notes.thumbnails = write_thumbnails(first, workload, command.out);
        notes.pictured_case = label;
      } catch (const std::runtime_error& error) {
        print_note(fmt::format("the report will have no pictures: {}", error.what()));
        can_draw = false;
      }
    };
    try {
      race(fleet, command, groups[index], draw, part.results);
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

int exit_status_of(const Run& run, const Selection& selection) {
  int status = exit_status::all_skipped;
  for (const Result& result : run.results) {
    if (result.outcome.failed() || breaks_requirement(selection, result.variant, result.outcome))
      return exit_status::failed;
    if (result.outcome.ok()) status = exit_status::fine;
  }
  return status;
}

}  // namespace

int execute(const RunCommand& command) {
  const Selection& selection = command.scope.selection;
  const Fleet fleet(command.scope, Purpose::timing);
  const std::filesystem::path out = command.out;
  require_writable_folder(out, {"results.json", "report.html", "benchmark.json"});
  if (command.keep.store) require_writable_folder(*command.keep.store, {});
  Run run = begin_run(fleet, fleet.variants(), fleet.cases(), selection, command.typed);
  const std::vector<CaseGroup> groups = group_by_pixels(fleet.cases());
  Checkpoints checkpoints(command, fleet, run.machine, groups);
  warn_now_if_busy();

  const Stopwatch elapsed;
  const LoadMeter load;
  std::optional<Interrupted> interrupt;
  try {
    run_groups(command, fleet, groups, checkpoints, run);
    run.machine.roofs = measure_roofs(fleet, run.results);
    run.complete = true;
  } catch (const Interrupted& caught) {
    interrupt = caught;
    // With nothing measured, an earlier run's files are worth more than empty ones.
    if (run.results.empty() && std::filesystem::exists(out / "results.json")) throw;
    warn(run,
         "the run was interrupted, and holds only the results that had finished; --resume goes on");
  } catch (const std::exception& error) {
    if (run.results.empty()) throw;
    warn(run, fmt::format("the run stopped early: {}", error.what()));
  }
  run.duration_s += elapsed.seconds();
  warn_if_throttled(run);
  if (const auto warning = load.warning()) warn(run, *warning);
  for (const VariantInfo& variant : fleet.variants()) {
    const auto broken =
        std::find_if(run.results.begin(), run.results.end(), [&](const Result& result) {
          return result.variant == variant.name &&
                 breaks_requirement(selection, variant.name, result.outcome);
        });
    if (broken != run.results.end())
      warn(run, fmt::format("{} is required, but was skipped: {}", variant.name,
                            broken->outcome.reason));
  }

  // Whichever of the files and the table fails, as on a full disk or a closed pipe, the other
  // stands.
  const std::string table = results_table(run);
  try {
    write_record(out / "results.json", run);
    write_benchmark_file(out / "benchmark.json", run);
    write_file(out / "report.html", html_report({{run, out}}));
  } catch (const InputError&) {
    std::fputs(table.c_str(), stdout);
    throw;
  }
  std::fputs(table.c_str(), stdout);
  std::fflush(stdout);
  print_line(fmt::format("Wrote {} and {}", (out / "results.json").string(),
                         (out / "report.html").string()));
  if (command.keep.store) keep_in_store({out / "results.json"}, command.keep);
  if (run.complete) checkpoints.discard();
  if (interrupt) return exit_status::after_signal + interrupt->signal;
  return run.complete ? exit_status_of(run, selection) : exit_status::bad_input;
}

}  // namespace pixbench
