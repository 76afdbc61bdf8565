#include <algorithm>
#include <chrono>
#include <filesystem>
#include <numeric>
#include <thread>

#include <fmt/format.h>

#include "harness/driver/console.h"
#include "harness/driver/heading.h"
#include "harness/driver/history_commands.h"
#include "harness/driver/interrupt.h"
#include "harness/driver/machine.h"
#include "harness/driver/race.h"
#include "harness/driver/roofs.h"
#include "harness/driver/thumbnails.h"
#include "harness/system/exit_status.h"
#include "reports/files.h"
#include "reports/html_report.h"
#include "reports/record.h"
#include "reports/results_table.h"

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

void run_groups(const RunCommand& command, const Fleet& fleet, Run& run) {
  const std::vector<CaseGroup> groups = group_by_pixels(fleet.cases());
  Progress progress(
      groups.size(),
      std::transform_reduce(groups.begin(), groups.end(), 0.0, std::plus(), weight_of), 0);
  bool can_draw = true;
  for (const CaseGroup& group : groups) {
    const Case& first = group.front();
    const std::string label = first.label().substr(0, first.label().rfind("/threads="));
    progress.begin_step(label, weight_of(group));
    AlgorithmNotes& notes = run.algorithms[first.algorithm];
    const std::vector<Result> results = race(fleet, command, group, [&](const Workload& workload) {
      if (!can_draw || !notes.thumbnails.empty()) return;
      try {
        notes.thumbnails = write_thumbnails(first, workload, command.out);
        notes.pictured_case = label;
      } catch (const std::runtime_error& error) {
        print_note(fmt::format("the report will have no pictures: {}", error.what()));
        can_draw = false;
      }
    });
    run.results.insert(run.results.end(), results.begin(), results.end());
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
  warn_now_if_busy();

  const Stopwatch elapsed;
  const LoadMeter load;
  std::optional<Interrupted> interrupt;
  try {
    run_groups(command, fleet, run);
    run.machine.roofs = measure_roofs(fleet, run.results);
    run.complete = true;
  } catch (const Interrupted& caught) {
    interrupt = caught;
    // With nothing measured, an earlier run's files are worth more than empty ones.
    if (run.results.empty()) throw;
    warn(run, "the run was interrupted, and holds only the cases that had finished");
  } catch (const std::exception& error) {
    if (run.results.empty()) throw;
    warn(run, fmt::format("the run stopped early: {}", error.what()));
  }
  run.duration_s = elapsed.seconds();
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
  if (interrupt) return exit_status::after_signal + interrupt->signal;
  return run.complete ? exit_status_of(run, selection) : exit_status::bad_input;
}

}  // namespace pixbench
