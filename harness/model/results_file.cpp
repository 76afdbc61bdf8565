#include "harness/model/results_file.h"

#include <algorithm>

#include "harness/model/metrics.h"
#include "harness/model/run_json.h"

namespace pixbench {
namespace {

Json result_to_json(const Result& result) {
  Json out = subject_to_json(result);
  visit_outcome_fields(result, result_writer(result, out));
  if (result.outcome.ok()) visit_metric_fields(metrics_of(result), result_writer(result, out));
  return out;
}

Result result_from_json(const Json& in) {
  Result result = subject_from_json(in);
  require_fields(in, {"algorithm", "status", "type", "width", "height"});
  visit_outcome_fields(result, result_reader(in, result));
  if (result.outcome.ok() && (result.measured.samples_s.empty() ||
                              !std::all_of(result.measured.samples_s.begin(),
                                           result.measured.samples_s.end(), is_plausible_time))) {
    throw InputError("it is ok, so samples_s must hold positive times");
  }
  if (result.floor_s && !is_plausible_time(*result.floor_s)) result.floor_s.reset();
  return result;
}

}  // namespace

Json run_to_json(const Run& run) {
  Json out = metadata_to_json(run);
  out["results"] = list_of(run.results, result_to_json);
  return out;
}

Run run_from_json(const Json& in) {
  Run run = metadata_from_json(in);
  run.results = read_each(in, "results", "result", result_from_json);
  return run;
}

}  // namespace pixbench
