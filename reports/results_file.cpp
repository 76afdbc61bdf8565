#include "reports/results_file.h"

#include "reports/figures.h"
#include "reports/run_json.h"

namespace pixbench {
namespace {

/// Calls `visit(name, member)` for each field that is stored just as it is held.
template <class AnyResult, class Visit>
void visit_measured_fields(AnyResult& result, Visit visit) {
  visit("status", result.outcome.status);
  if (result.outcome.ok()) {
    visit("max_error", result.max_error);
    visit("samples_s", result.samples_s);
    visit("samples_asked", result.samples_asked);
    visit("batch", result.batch);
    visit("floor_s", result.floor_s);
    visit("throttled_s", result.throttled_s);
    visit("counters", result.counters);
    if (result.ranks) {
      visit("per_rank", result.job.per_rank);
      visit("output_hash", result.job.output_hash);
    }
    if (result.device) {
      visit("upload_s", result.device_state.upload_s);
      visit("download_s", result.device_state.download_s);
      visit("launch_gaps_hidden", result.device_state.launch_gaps_hidden);
      visit("core_mhz", result.device_state.core_mhz);
      visit("memory_mhz", result.device_state.memory_mhz);
      visit("throttling", result.device_state.throttling);
    }
  } else {
    visit("reason", result.outcome.reason);
    visit("declined", result.outcome.declined);
    if (result.outcome.failed()) visit("replay", result.replay);
  }
}

Json result_to_json(const Result& result) {
  Json out = subject_to_json(result);
  visit_measured_fields(result, field_writer(out));
  if (result.outcome.ok()) {
    const Figures figures = figures_of(result);
    out["best_s"] = figures.times.best;
    out["median_s"] = figures.times.median;
    out["spread"] = figures.times.spread();
    out["megapixels_per_s"] = figures.megapixels_per_s;
    if (result.ranks) out["gigapixels_per_s"] = figures.megapixels_per_s / 1e3;
    out["gigabytes_per_s"] = figures.gigabytes_per_s;
    out["gigaflops"] = figures.gigaflops;
    out["floor_share"] = figures.floor_share;
  }
  return out;
}

Result result_from_json(const Json& in) {
  Result result = subject_from_json(in);
  require_fields(in, {"algorithm", "status", "type", "width", "height"});
  visit_measured_fields(result, field_reader(in));
  if (result.outcome.ok() &&
      (result.samples_s.empty() ||
       !std::all_of(result.samples_s.begin(), result.samples_s.end(), is_plausible_time))) {
    throw InputError("it is ok, so samples_s must hold positive times");
  }
  if (result.floor_s && !is_plausible_time(*result.floor_s)) result.floor_s.reset();
  return result;
}

}  // namespace

Json run_to_json(const Run& run) {
  Json out = heading_to_json(run);
  out["results"] = list_of(run.results, result_to_json);
  return out;
}

Run run_from_json(const Json& in) {
  Run run = heading_from_json(in);
  run.results = read_each(in, "results", "result", result_from_json);
  return run;
}

}  // namespace pixbench
