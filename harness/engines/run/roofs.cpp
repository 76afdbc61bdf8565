#include "harness/engines/run/roofs.h"

#include <map>

namespace pixbench {

std::vector<Roof> measure_roofs(const WorkerSet& workers, const std::vector<Result>& results) {
  // This maps each device's name to its result with the most threads.
  std::map<std::string, const Result*> strongest;
  for (const Result& result : results) {
    if (!result.outcome.ok() || result.operations <= 0 || result.ranks ||
        !workers.worker_of(result.variant).description.build.optimised)
      continue;
    const Result*& held = strongest[result.device_name];
    if (held == nullptr || result.threads_used > held->threads_used) held = &result;
  }
  std::vector<Roof> roofs;
  for (const auto& [device_name, result] : strongest) {
    const RoofRequest request{.threads = result->threads_used.value_or(1),
                              .device = workers.find_variant(result->variant)->device,
                              .device_index = result->device.value_or(0)};
    if (std::optional<Roof> roof =
            workers.process_for_harness(result->variant)->ask(request, {}).roof) {
      roof->device_name = device_name;
      roofs.push_back(*roof);
    }
  }
  return roofs;
}

}  // namespace pixbench
