#include "reports/run_json.h"

namespace pixbench {

PIXBENCH_JSON_STRUCT(Machine, id, cpu, cores, cpu_quota, isas, cache_bytes, kernel, governor, turbo,
                     gpus, roofs, name)
PIXBENCH_JSON_STRUCT(Thumbnail, name, file)
PIXBENCH_JSON_STRUCT(AlgorithmNotes, summary, counters, pictured_case, thumbnails)

namespace {

template <class AnyResult, class Visit>
void visit_subject_fields(AnyResult& result, Visit visit) {
  visit("case", result.case_label);
  visit("variant", result.variant);
  visit("role", result.role);
  visit("idea", result.idea);
  visit("worker", result.worker);
  visit("algorithm", result.algorithm);
  visit("revision", result.revision);
  visit("type", result.shape.type);
  visit("width", result.shape.width);
  visit("height", result.shape.height);
  visit("planes", result.shape.planes);
  visit("params", result.params);
  visit("changed_params", result.changed_params);
  visit("dataset", result.dataset);
  visit("conversion", result.conversion);
  visit("input_hash", result.input_hash);
  visit("threads_used", result.threads_used);
  visit("ranks", result.ranks);
  visit("isa_asked", result.isa_asked);
  visit("isa", result.isa);
  visit("device", result.device);
  if (result.device) {
    visit("device_name", result.device_name);
    visit("device_is_cpu", result.device_is_cpu);
  }
  visit("bytes", result.bytes);
  visit("operations", result.operations);
  visit("volume", result.volume);
  visit("clock", result.clock);
  visit("cache", result.cache);
}

template <class AnyRun, class Visit>
void visit_heading_fields(AnyRun& run, Visit visit) {
  visit("complete", run.complete);
  visit("checked", run.checked);
  visit("started", run.started);
  visit("duration_s", run.duration_s);
  visit("throttled_s", run.throttled_s);
  visit("command", run.command);
  visit("seed", run.seed);
  visit("machine", run.machine);
  visit("source", run.source);
  visit("workers", run.workers);
  visit("warnings", run.warnings);
  visit("credits", run.credits);
  visit("algorithms", run.algorithms);
}

}  // namespace

void require_fields(const Json& in, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!in.contains(name)) throw InputError(fmt::format("the field {} is missing", name));
  }
}

Json heading_to_json(const Run& run) {
  Json out{{"format", results_format}};
  visit_heading_fields(run, field_writer(out));
  return out;
}

Run heading_from_json(const Json& in) {
  Run run;
  visit_heading_fields(run, field_reader(in));
  return run;
}

Json subject_to_json(const Result& result) {
  Json out;
  visit_subject_fields(result, field_writer(out));
  out["threads"] = result.threads == all_threads ? Json("all") : Json(result.threads);
  return out;
}

Result subject_from_json(const Json& in) {
  require_fields(in, {"case", "variant"});
  Result result;
  visit_subject_fields(result, field_reader(in));
  if (result.ranks && *result.ranks < 1) throw InputError("the field ranks must be 1 or more");
  if (in.value("threads", Json()) == "all") {
    result.threads = all_threads;
  } else {
    field_reader(in)("threads", result.threads);
  }
  return result;
}

}  // namespace pixbench
