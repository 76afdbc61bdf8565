#include "harness/model/run_json.h"
#include "harness/model/traffic_json.h"
#include "harness/model/traffic_run.h"

namespace pixbench {
namespace {

Json kernel_to_json(const KernelTraffic& kernel) {
  Json out = kernel.counts;
  out.update({{"name", kernel.name},
              {"blocks", kernel.blocks},
              {"block_threads", kernel.block_threads},
              {"dynamic_shared_bytes", kernel.dynamic_shared_bytes}});
  if (const auto& resources = kernel.resources)
    out.update({{"architecture", resources->architecture},
                {"registers", resources->registers},
                {"static_shared_bytes", resources->static_shared_bytes},
                {"occupancy", resources->occupancy}});
  return out;
}

}  // namespace

std::string traffic_text(const TrafficRun& run) {
  Json out = metadata_to_json(run.metadata);
  out["caveat"] = traffic_caveat;
  out["notes"] = run.notes;
  out["results"] = out["uncounted"] = Json::array();
  for (const auto& [subject, compulsory_bytes, traffic] : run.results) {
    Json one = subject_to_json(subject);
    one["status"] = subject.outcome.status;
    if (subject.outcome.ok()) {
      one.update(traffic.total);
      one["compulsory_bytes"] = compulsory_bytes;
      one["kernels"] = list_of(traffic.kernels, kernel_to_json);
    } else {
      one.update({{"reason", subject.outcome.reason}, {"declined", subject.outcome.declined}});
    }
    out[subject.outcome.ok() ? "results" : "uncounted"].push_back(std::move(one));
  }
  return json_text(out, 1) + "\n";
}

}  // namespace pixbench
