#include <algorithm>
#include <chrono>
#include <filesystem>
#include <numeric>
#include <thread>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "datasets/photo.h"
#include "harness/driver/console.h"
#include "harness/driver/interrupt.h"
#include "harness/driver/machine.h"
#include "harness/driver/race.h"
#include "harness/driver/thumbnails.h"
#include "harness/system/exit_status.h"
#include "reports/files.h"
#include "reports/html_report.h"
#include "reports/results_file.h"
#include "reports/results_table.h"

namespace pixbench {
namespace {

using Group = std::vector<Case>;

std::vector<Group> group_by_pixels(const std::vector<Case>& cases) {
  std::vector<Group> groups;
  std::map<std::string, std::size_t> index_of;
  for (const Case& the_case : cases) {
    const auto [entry, is_new] = index_of.emplace(the_case.pixels_key(), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(the_case);
  }
  return groups;
}

/// A guess in seconds. Only the proportions matter, for the time left.
double weight_of(const Group& group) {
  const Case& first = group.front();
  const double reference_s = first.reference_steps() * 6e-9;
  const double sampling_s = std::min(24 * reference_s, 3 + 2 * std::min(reference_s, 3.0));
  return 0.1 + sampling_s +
         static_cast<double>(first.plan.bytes()) * 2e-8 * static_cast<double>(group.size());
}

void warn(Run& run, const std::string& text) {
  print_warning(text);
  run.warnings.push_back(text);
}

Run begin_run(const RunCommand& command, const Fleet& fleet) {
  Run run{.started = fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr))),
          .command = command.typed,
          .seed = command.scope.selection.seed,
          .machine = describe_machine(fleet.catalog()),
          .source = fleet.worker_of(fleet.variants().front().name).description.source,
          .warnings = fleet.warnings()};
  for (const VariantInfo& variant : fleet.variants()) {
    const Description& worker = fleet.worker_of(variant.name).description;
    if (run.workers.emplace(worker.name, worker.build).second && !worker.build.optimised) {
      warn(run, fmt::format("the worker {} is a debug or sanitizer build, so its times mean little",
                            worker.name));
    }
  }
  for (const Case& the_case : fleet.cases()) {
    run.algorithms[the_case.algorithm].summary =
        fleet.catalog().find_suite(the_case.algorithm)->summary;
    if (the_case.dataset == "photo") run.credits = {std::string(photo_credit)};
  }
  return run;
}

void warn_now_if_busy() {
  const LoadMeter meter;
  std::this_thread::sleep_for(std::chrono::milliseconds(150));
  if (const auto warning = meter.warning()) print_warning(*warning);
}

void run_groups(const RunCommand& command, const Fleet& fleet, Run& run) {
  const std::vector<Group> groups = group_by_pixels(fleet.cases());
  Progress progress(
      groups.size(),
      std::transform_reduce(groups.begin(), groups.end(), 0.0, std::plus(), weight_of), 0);
  bool can_draw = true;
  for (const Group& group : groups) {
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
  require_writable_folder(out, {"results.json", "report.html"});
  Run run = begin_run(command, fleet);
  warn_now_if_busy();

  const Stopwatch elapsed;
  const LoadMeter load;
  std::optional<Interrupted> interrupt;
  try {
    run_groups(command, fleet, run);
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
    write_results_file(out / "results.json", run);
    write_file(out / "report.html", html_report({{run, out}}));
  } catch (const InputError&) {
    std::fputs(table.c_str(), stdout);
    throw;
  }
  std::fputs(table.c_str(), stdout);
  std::fflush(stdout);
  print_line(fmt::format("Wrote {} and {}", (out / "results.json").string(),
                         (out / "report.html").string()));
  if (interrupt) return exit_status::after_signal + interrupt->signal;
  return run.complete ? exit_status_of(run, selection) : exit_status::bad_input;
}

}  // namespace pixbench
