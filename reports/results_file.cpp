#include "reports/results_file.h"

#include <fmt/format.h>

#include "reports/figures.h"
#include "reports/files.h"
#include "reports/json_adapters.h"

namespace pixbench {

PIXBENCH_JSON_STRUCT(Machine, id, cpu, cores, isas, cache_bytes, kernel, governor, turbo, gpus)
PIXBENCH_JSON_STRUCT(Thumbnail, name, file)
PIXBENCH_JSON_STRUCT(AlgorithmNotes, summary, pictured_case, thumbnails)

namespace {

/// Calls `visit(name, member)` for each field that is stored just as it is held.
template <class AnyResult, class Visit>
void visit_plain_fields(AnyResult& result, Visit visit) {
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
  visit("dataset", result.dataset);
  visit("conversion", result.conversion);
  visit("input_hash", result.input_hash);
  visit("threads_used", result.threads_used);
  visit("isa_asked", result.isa_asked);
  visit("isa", result.isa);
  visit("device", result.device);
  if (result.device) {
    visit("device_name", result.device_name);
    visit("device_is_cpu", result.device_is_cpu);
  }
  visit("bytes", result.bytes);
  visit("operations", result.operations);
  visit("clock", result.clock);
  visit("cache", result.cache);
  visit("status", result.outcome.status);
  if (result.outcome.ok()) {
    visit("max_error", result.max_error);
    visit("samples_s", result.samples_s);
    visit("samples_asked", result.samples_asked);
    visit("batch", result.batch);
    visit("floor_s", result.floor_s);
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

template <class AnyRun, class Visit>
void visit_run_fields(AnyRun& run, Visit visit) {
  visit("complete", run.complete);
  visit("started", run.started);
  visit("duration_s", run.duration_s);
  visit("command", run.command);
  visit("seed", run.seed);
  visit("machine", run.machine);
  visit("source", run.source);
  visit("workers", run.workers);
  visit("warnings", run.warnings);
  visit("credits", run.credits);
  visit("algorithms", run.algorithms);
}

auto writer(Json& out) {
  return [&out](const char* name, const auto& member) { out[name] = member; };
}

auto reader(const Json& in) {
  return [&in](const char* name, auto& member) {
    try {
      if (in.contains(name)) member = in[name].get<std::remove_reference_t<decltype(member)>>();
    } catch (const std::exception& error) {
      throw InputError(fmt::format("the field {}: {}", name, error.what()));
    }
  };
}

void require_fields(const Json& in, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!in.contains(name)) throw InputError(fmt::format("the field {} is missing", name));
  }
}

Json result_to_json(const Result& result) {
  Json out;
  visit_plain_fields(result, writer(out));
  out["threads"] = result.threads == all_threads ? Json("all") : Json(result.threads);
  if (result.outcome.ok()) {
    const Figures figures = figures_of(result);
    out["best_s"] = figures.times.best;
    out["median_s"] = figures.times.median;
    out["spread"] = figures.times.spread();
    out["megapixels_per_s"] = figures.megapixels_per_s;
    out["gigabytes_per_s"] = figures.gigabytes_per_s;
    out["gigaflops"] = figures.gigaflops;
    out["floor_share"] = figures.floor_share;
  }
  return out;
}

Result result_from_json(const Json& in) {
  require_fields(in, {"case", "variant", "algorithm", "status", "type", "width", "height"});
  Result result;
  visit_plain_fields(result, reader(in));
  if (in.value("threads", Json()) == "all") {
    result.threads = all_threads;
  } else {
    reader(in)("threads", result.threads);
  }
  const auto is_time = [](double seconds) { return seconds >= 1e-12 && seconds <= 1e9; };
  if (result.outcome.ok() &&
      (result.samples_s.empty() ||
       !std::all_of(result.samples_s.begin(), result.samples_s.end(), is_time))) {
    throw InputError("it is ok, so samples_s must hold positive times");
  }
  if (result.floor_s && !is_time(*result.floor_s)) result.floor_s.reset();
  return result;
}

Run run_from_json(const Json& in) {
  if (!in.contains("format") || !in.contains("results") || !in["results"].is_array()) {
    throw InputError("it is not a pixbench results file");
  }
  if (in["format"] != results_format) {
    throw InputError(fmt::format("it has format {}, and this pixbench reads format {}",
                                 json_text(in["format"]), results_format));
  }
  Run run;
  visit_run_fields(run, reader(in));
  for (const Json& result : in["results"]) {
    try {
      run.results.push_back(result_from_json(result));
    } catch (const InputError& error) {
      throw InputError(fmt::format("result {}: {}", run.results.size() + 1, error.what()));
    }
  }
  return run;
}

}  // namespace

void write_results_file(const std::filesystem::path& path, const Run& run) {
  Json out{{"format", results_format}, {"results", Json::array()}};
  visit_run_fields(run, writer(out));
  for (const Result& result : run.results) out["results"].push_back(result_to_json(result));
  write_file(path, json_text(out, 1) + "\n");
}

Run read_results_file(const std::filesystem::path& path) {
  const std::string text = read_file(path);
  try {
    return run_from_json(parse_json(text));
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("cannot read {}: it is cut off, or not JSON in UTF-8 ({})",
                                 path.string(), error.what()));
  } catch (const InputError& error) {
    throw InputError(fmt::format("cannot read {}: {}", path.string(), error.what()));
  }
}

}  // namespace pixbench
