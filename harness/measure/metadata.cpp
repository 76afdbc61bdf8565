#include "harness/measure/metadata.h"

#include <ctime>

#include <fmt/format.h>

#include "datasets/photo.h"
#include "harness/base/timestamp.h"
#include "harness/cases/parameters.h"
#include "harness/measure/check_sentence.h"
#include "harness/measure/machine.h"
#include "harness/measure/tuning_notes.h"
#include "harness/platform/clock.h"

namespace pixbench {

void warn(Run& run, const std::string& text, Progress& progress) {
  progress.warning(text);
  run.warnings.push_back(text);
}

void warn_if_throttled(Run& run, Progress& progress) {
  if (run.throttled_s <= 0) return;
  warn(run,
       fmt::format(
           "the quota of {:g} CPUs held threads back for {:.3g} s, so times are less reliable",
           run.machine.cpu_quota.value_or(0), run.throttled_s),
       progress);
}

std::map<std::string, Build> builds_of(const WorkerSet& workers,
                                       const std::vector<VariantInfo>& variants) {
  std::map<std::string, Build> builds;
  for (const VariantInfo& variant : variants) {
    if (workers.find_variant(variant.name) == nullptr) continue;
    const Description& worker = workers.worker_of(variant.name).description;
    builds.emplace(worker.name, worker.build);
  }
  return builds;
}

Source source_of(const WorkerSet& workers, const std::vector<VariantInfo>& variants) {
  for (const VariantInfo& variant : variants) {
    if (workers.find_variant(variant.name) != nullptr)
      return workers.worker_of(variant.name).description.source;
  }
  return workers.workers().empty() ? Source{} : workers.workers().front().description.source;
}

Run begin_run(const WorkerSet& workers, const std::vector<VariantInfo>& variants,
              const std::vector<Case>& cases, const Selection& selection,
              const std::vector<std::string>& typed, Progress& progress) {
  Run run{.started = timestamp_text(std::time(nullptr)),
          .command = typed,
          .seed = selection.seed,
          .machine = describe_machine(workers.catalog()),
          .source = source_of(workers, variants),
          .workers = builds_of(workers, variants),
          .left_out = workers.left_out(),
          .warnings = workers.warnings()};
  for (const auto& [name, build] : run.workers) {
    if (!build.optimised)
      warn(run,
           fmt::format("the worker {} is a debug or sanitizer build, so its times mean little",
                       name),
           progress);
  }
  for (const std::string& text : foreign_tunings(selection.tunings, variants, run.machine))
    warn(run, text, progress);
  if (clock_is_simulated())
    warn(run, fmt::format("{} is set, so no clock is checked", simulated_clock_variable), progress);
  for (const Case& the_case : cases) {
    if (const SuiteInfo* suite = workers.catalog().find_suite(the_case.algorithm))
      run.algorithms[suite->name] = {suite->summary, suite->counters,
                                     check_sentence(*suite, the_case.plan.tolerance)};
    if (workers.catalog().lacks_reference(the_case.algorithm)) run.checked = false;
    if (the_case.dataset == "photo") run.credits = {std::string(photo_credit)};
  }
  return run;
}

Result blank_result(const WorkerSet& workers, const VariantInfo& variant, const Case& the_case,
                    const RunConfig& config) {
  const SuiteInfo& suite = *workers.catalog().find_suite(the_case.algorithm);
  Result result{
      .case_label = the_case.label(),
      .variant = variant.name,
      .role = std::string(role_names.at(static_cast<std::size_t>(variant.role))),
      .idea = variant.idea,
      .worker = workers.worker_of(variant.name).description.name,
      .algorithm = the_case.algorithm,
      .revision = suite.revision,
      .reference =
          std::string(reference_kind_names.at(static_cast<std::size_t>(suite.reference_kind))),
      .shape = the_case.shape,
      .params = the_case.params,
      .changed_params = changed_params(suite, the_case.shape.type, the_case.params),
      .dataset = the_case.dataset,
      .conversion = the_case.image ? describe_conversion(*the_case.image, the_case.shape) : "",
      .threads = the_case.threads,
      .ranks = the_case.ranks,
      .isa_asked = the_case.isa,
      .knobs_asked = the_case.knobs,
      .knobs_given = config.execution.knobs,
      .bytes = the_case.plan.bytes(),
      .operations = the_case.plan.operations,
      .volume = the_case.plan.volume,
      .cache = std::string(cache_names.at(static_cast<std::size_t>(config.cache)))};
  const Execution& execution = config.execution;
  if (const OnDevice* device = execution.device()) {
    result.threads.reset();
    result.isa_asked.reset();
    result.device = device->index;
    // A failed variant never reports its clock. Set it here, so that it matches successful results.
    result.clock = variant.device_clock;
    if (device->index < std::ssize(variant.devices)) {
      result.device_name = variant.devices[device->index].name;
      result.device_is_cpu = !variant.devices[device->index].gpu;
    }
  } else if (config.outcome.ok()) {
    result.threads_used = execution.threads;
    if (!execution.isa.empty()) result.isa = execution.isa;
  }
  return result;
}

}  // namespace pixbench
