#include "harness/model/benchmark_file.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/base/timestamp.h"
#include "harness/model/matching.h"
#include "harness/model/metrics.h"
#include "harness/model/run_json.h"

namespace pixbench {
namespace {

struct Row {
  std::string name;
  /// This tells apart two benchmarks with the same name, if the file has family indices.
  std::string instance;
  /// This names an aggregate such as "mean". It is empty for a single repetition.
  std::string aggregate;
  bool type_is_stated = false;
  Outcome outcome;
  double seconds = 0;
};

/// A user's counter or context entry may have any name, so a field of the wrong type counts as
/// absent.
std::string text_at(const Json& in, const char* name) {
  const auto field = in.find(name);
  return field != in.end() && field->is_string() ? field->get<std::string>() : "";
}

double number_at(const Json& in, const char* name) {
  const auto field = in.find(name);
  return field != in.end() && field->is_number() ? field->get<double>() : 0;
}

double unit_seconds(const std::string& unit) {
  static const std::map<std::string, double> units{
      {"", 1e-9}, {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}};
  if (!units.contains(unit))
    throw InputError(fmt::format("its time_unit is '{}', not ns, us, ms or s", unit));
  return units.at(unit);
}

Row row_from_json(const Json& in) {
  Row row{.name = text_at(in, "name"), .type_is_stated = in.contains("run_type")};
  if (row.name.empty()) throw InputError("it has no name");
  row.instance = fmt::format("{}/{}", number_at(in, "family_index"),
                             number_at(in, "per_family_instance_index"));
  const bool is_fit = in.contains("big_o") || (in.contains("rms") && !in.contains("real_time"));
  if (is_fit || text_at(in, "run_type") == "aggregate") {
    const std::size_t suffix = row.name.rfind('_');
    row.aggregate = is_fit ? "fit" : text_at(in, "aggregate_name");
    if (row.aggregate.empty()) row.aggregate = row.name.substr(suffix + 1);
    if (!text_at(in, "run_name").empty()) {
      row.name = text_at(in, "run_name");
    } else if (row.name.ends_with("_" + row.aggregate)) {
      row.name.resize(row.name.size() - row.aggregate.size() - 1);
    }
  }
  row.seconds = number_at(in, "real_time") * unit_seconds(text_at(in, "time_unit"));
  if (in.value("error_occurred", Json()) == true) {
    row.outcome = {Status::crashed, "it reported an error: " + text_at(in, "error_message")};
  } else if (in.value("skipped", Json()) == true) {
    row.outcome = Outcome::decline("it skipped itself: " + text_at(in, "skip_message"));
  } else if (!is_plausible_time(row.seconds)) {
    row.outcome = Outcome::decline("its real_time is no positive number");
  }
  return row;
}

/// Old files mark an aggregate only by a name suffix, which an ordinary benchmark may have too. So
/// a suffix such as `_mean` counts only if the file also shows that there were repetitions.
void find_unmarked_aggregates(std::vector<Row>& rows) {
  std::map<std::string, int> counts;
  for (const Row& row : rows) ++counts[row.name];
  for (Row& row : rows) {
    const std::size_t cut = row.name.rfind('_');
    if (row.type_is_stated || !row.aggregate.empty() || cut == std::string::npos) continue;
    const std::string stem = row.name.substr(0, cut);
    const std::string suffix = row.name.substr(cut + 1);
    const bool is_usual = suffix == "mean" || suffix == "median" || suffix == "stddev" ||
                          suffix == "cv" || suffix == "min" || suffix == "max";
    if (suffix == "BigO" || suffix == "RMS") {
      row.aggregate = "fit";
    } else if (is_usual && (counts[stem] > 1 || counts[stem + "_stddev"] > 0)) {
      row.name = stem;
      row.aggregate = suffix;
    }
  }
}

Result result_of(const std::vector<const Row*>& rows) {
  Result result = benchmark_subject(rows.front()->name);
  result.outcome = Outcome::decline("it has no repetition, median or mean");
  for (const char* aggregate : {"", "median", "mean"}) {
    for (const Row* row : rows) {
      if (row->aggregate != aggregate) continue;
      if (row->outcome.ok()) {
        result.measured.samples_s.push_back(row->seconds);
      } else if (!result.outcome.failed()) {
        result.outcome = row->outcome;
      }
    }
    if (!result.measured.samples_s.empty()) result.outcome = {};
    // Stop at an error too, because aggregates of failed repetitions are not valid times.
    if (result.outcome.ok() || result.outcome.failed()) break;
  }
  return result;
}

/// Returns the run's metadata. The host name and the executable's folder are left out, since a
/// store may be published.
Run metadata_of(const Json& context) {
  Run run{.complete = true, .checked = false};
  if (const std::optional<std::int64_t> time = parse_timestamp(text_at(context, "date")))
    run.started = timestamp_text(*time);
  const std::string program = text_at(context, "executable");
  if (!program.empty()) run.command = {program.substr(program.find_last_of("/\\") + 1)};

  Machine& machine = run.machine;

  machine.cores = static_cast<int>(std::fmin(std::fmax(number_at(context, "num_cpus"), 1), 1e6));
  // The clock rate changes from run to run, so only the caches say which CPU it is.
  std::string identity = std::to_string(machine.cores);
  for (const Json& cache : context.value("caches", Json::array())) {
    const auto bytes =
        static_cast<std::int64_t>(std::fmin(std::fmax(number_at(cache, "size"), 0), 1e15));
    identity += fmt::format(" {}", bytes);
    machine.cache_bytes = std::max(machine.cache_bytes, bytes);
  }
  machine.id = hash_text(identity).substr(0, 16);
  machine.cpu = "unnamed CPU " + machine.id.substr(0, 6);

  Build& build = run.workers["benchmark"];
  build.compiler = text_at(context, "compiler");
  build.build_type = text_at(context, "library_build_type");
  if (build.build_type == "debug")
    run.warnings.emplace_back("its Google Benchmark library was a debug build");
  if (context.contains("library_version"))
    build.libraries["Google Benchmark"] = text_at(context, "library_version");
  return run;
}

}  // namespace

Result benchmark_subject(const std::string& name) {
  return {.variant = name,
          .role = std::string(unchecked_role),
          .worker = "benchmark",
          .algorithm = name.substr(0, name.find('/')),
          .shape = {PixelType::u8, 1, 1}};
}

std::string numbered_name(const std::string& name, int use) {
  return use == 1 ? name : fmt::format("{} #{}", name, use);
}

Run run_from_benchmark_json(const Json& in) {
  std::vector<Row> rows = read_each(in, "benchmarks", "benchmark", row_from_json);
  find_unmarked_aggregates(rows);
  std::vector<std::vector<const Row*>> benchmarks;
  std::map<std::string, std::map<std::string, std::size_t>> index_of;
  for (const Row& row : rows) {
    if (row.aggregate == "fit") continue;
    auto& instances = index_of[row.name];
    // An aggregate row without family indices belongs to the repetitions just before it.
    if (!row.aggregate.empty() && !benchmarks.empty() &&
        benchmarks.back().front()->name == row.name && !instances.contains(row.instance) &&
        row.instance == "0/0")
      instances[row.instance] = benchmarks.size() - 1;
    const auto [entry, is_new] = instances.emplace(row.instance, benchmarks.size());
    if (is_new) benchmarks.emplace_back();
    benchmarks[entry->second].push_back(&row);
  }

  const Json context = in.value("context", Json());
  Run run = metadata_of(context.is_object() ? context : Json::object());
  std::map<std::string, int> uses;
  for (const std::vector<const Row*>& benchmark : benchmarks) {
    Result& result = run.results.emplace_back(result_of(benchmark));
    if (const int use = ++uses[result.variant]; use > 1) {
      run.warnings.push_back(
          fmt::format("another benchmark is also named {0}, so this one is shown as {1}",
                      result.variant, numbered_name(result.variant, use)));
      result.variant = numbered_name(result.variant, use);
    }
  }
  if (benchmarks.empty()) run.warnings.emplace_back("the file holds no benchmarks");
  return run;
}

Json run_to_benchmark_json(const Run& run) {
  Json rows = Json::array();
  for (const Result& result : run.results) {
    if (!result.outcome.ok()) continue;
    const Metrics metrics = metrics_of(result);
    const std::string name = result.variant + "/" + without_algorithm(result.case_label);
    rows.push_back({{"name", name},
                    {"family_index", rows.size()},
                    {"per_family_instance_index", 0},
                    {"run_name", name},
                    {"run_type", "iteration"},
                    {"repetitions", 1},
                    {"repetition_index", 0},
                    {"threads", 1},
                    {"iterations", result.measured.batch},
                    {"real_time", metrics.times.best * 1e9},
                    {"cpu_time", metrics.times.best * 1e9},
                    {"time_unit", "ns"},
                    {"bytes_per_second", metrics.gigabytes_per_s * 1e9},
                    {"items_per_second", metrics.megapixels_per_s * 1e6}});
  }
  const bool optimised = std::all_of(run.workers.begin(), run.workers.end(),
                                     [](const auto& worker) { return worker.second.optimised; });
  return {{"context",
           {{"date", run.started},
            {"executable", "pixbench"},
            {"num_cpus", run.machine.cores},
            {"library_build_type", optimised ? "release" : "debug"},
            {"json_schema_version", 1}}},
          {"benchmarks", rows}};
}

}  // namespace pixbench
