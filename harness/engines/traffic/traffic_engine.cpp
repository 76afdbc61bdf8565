#include "harness/engines/traffic/traffic_engine.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "datasets/installation.h"
#include "harness/base/lists.h"
#include "harness/base/stopwatch.h"
#include "harness/engines/traffic/kernel_catalog.h"
#include "harness/measure/metadata.h"
#include "harness/measure/variant_runner.h"

namespace pixbench {
namespace {

constexpr double default_counting_timeout_s = 1200;

TrafficResult count_variant(const ResolvedSelection& selected, const VariantInfo& variant,
                            const Case& the_case, CaseBuffers& buffers) {
  const RunConfig config =
      configure_run(variant, the_case, selected.scope().selection, Purpose::counting);
  VariantRunner runner(selected.process_for(variant), variant.name, the_case, config, buffers);
  runner.start();
  TrafficResult result{blank_result(selected, variant, the_case, config), the_case.plan.bytes()};
  result.subject.outcome = runner.outcome();
  result.subject.input_hash = buffers.input_hash();
  if (runner.outcome().ok()) result.traffic = *runner.traffic();
  return result;
}

void describe_kernels(const ResolvedSelection& selected, TrafficRun& run) {
  std::vector<std::string> programs;
  programs.reserve(selected.workers().size());
  for (const WorkerFile& worker : selected.workers()) programs.push_back(worker.path);
  KernelCatalog catalog(programs);
  for (TrafficResult& result : run.results) {
    catalog.describe(result.traffic);
    for (const KernelTraffic& kernel : result.traffic.kernels) {
      if (!kernel.resources && kernel.address != 0)
        add_new(run.notes,
                {"A kernel's occupancy needs a worker that nvcc built from the same source, "
                 "and an emulated worker that is not stripped."});
    }
  }
}

}  // namespace

FinishedTraffic count_variants(const ResolvedSelection& selected,
                               const std::vector<std::string>& typed, Progress& progress) {
  const Selection& selection = selected.scope().selection;
  FinishedTraffic finished{
      {begin_run(selected, selected.variants(), selected.cases(), selection, typed, progress)}};
  TrafficRun& run = finished.run;
  const Stopwatch elapsed;
  // Cases that differ only in their CPU threads are the same to a GPU.
  const std::vector<CaseGroup> groups = group_by_pixels(selected.cases());
  const ProgressPhase phase(progress, groups.size(), static_cast<double>(groups.size()));
  try {
    for (const CaseGroup& group : groups) {
      progress.begin_step(group.front().label(), 1);
      // The key is the stand-in for the reference.
      std::map<std::string, CaseBuffers> buffers;
      for (const Case& the_case : group) {
        for (const VariantInfo* variant : selected.variants_of(the_case.algorithm)) {
          if (!is_timed_on(*variant, the_case, group)) continue;
          const auto own = buffers.try_emplace(selected.catalog().stand_in_for(*variant), the_case,
                                               selection.seed, selected.reference_for(*variant));
          run.results.push_back(count_variant(selected, *variant, the_case, own.first->second));
        }
      }
    }
    run.metadata.complete = true;
  } catch (const Interrupted& interruption) {
    if (run.results.empty()) throw;
    finished.interruption = interruption;
  }
  describe_kernels(selected, run);
  run.metadata.duration_s = elapsed.seconds();
  return finished;
}

void adapt_to_emulator(Scope& scope) {
  Selection& selection = scope.selection;
  for (auto* filters : {&selection.filters, &selection.excluded, &selection.required})
    std::transform(filters->begin(), filters->end(), filters->begin(), emulated_filter);
  const std::filesystem::path installed =
      installation_folder() / "lib/pixbench/pixbench-worker-cuda-emulated";
  if (scope.workers.empty() && std::filesystem::exists(installed))
    scope.workers = {installation_folder() / "bin", installed};
  scope.timeout_s = scope.timeout_s.value_or(default_counting_timeout_s);
}

}  // namespace pixbench
