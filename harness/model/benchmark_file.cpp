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
  /// This is the error or the skip that the row reports.
  Outcome outcome;
  double seconds = 0;
  /// In an aggregate, this counts the repetitions that went into it.
  double iterations = 0;
  double repetitions = 0;
  int threads = 1;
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

int count_at(const Json& in, const char* name) {
  return static_cast<int>(std::fmin(std::fmax(number_at(in, name), 1), 1e6));
}

Json context_of(const Json& in) {
  const Json context = in.value("context", Json());
  return context.is_object() ? context : Json::object();
}

/// The library has written its version and the schema's since 1.8.4. Without the schema's, a
/// `library_version` may be a user's own entry. With it, the version may be empty, or the tag of an
/// enclosing repository, but few such builds are of 1.8.4 or 1.8.5.
bool divides_by_threads(const Json& context) {
  std::string version = text_at(context, "library_version");
  if (version.starts_with('v')) version.erase(0, 1);
  if (!context.contains("json_schema_version")) return !version.starts_with("1.9.");
  // This field came with 1.9.3.
  return version.starts_with("1.8.") && !context.contains("aslr_enabled");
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
  const bool is_fit = (in.contains("big_o") || in.contains("rms")) && !in.contains("real_time");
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
  row.iterations = number_at(in, "iterations");
  row.repetitions = number_at(in, "repetitions");
  row.threads = count_at(in, "threads");
  if (in.value("error_occurred", Json()) == true) {
    row.outcome = {Status::crashed, "it reported an error: " + text_at(in, "error_message")};
  } else if (in.value("skipped", Json()) == true) {
    row.outcome = Outcome::decline("it skipped itself: " + text_at(in, "skip_message"));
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

/// Returns the rows of each benchmark, without those of complexity fits.
std::vector<std::vector<const Row*>> group_rows(const std::vector<Row>& rows) {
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
  return benchmarks;
}

/// Returns the first error of any repetition, or else the first skip.
Outcome outcome_of(const std::vector<const Row*>& rows) {
  Outcome outcome;
  for (const Row* row : rows) {
    if (row->outcome.failed()) return row->outcome;
    if (outcome.ok()) outcome = row->outcome;
  }
  // Versions after 1.9.5 count only the repetitions that gave a time.
  const Row& first = *rows.front();
  if (outcome.ok() && !first.aggregate.empty() && first.iterations > 0 &&
      first.iterations < first.repetitions) {
    return {Status::crashed, fmt::format("only {} of its {} repetitions gave a time",
                                         first.iterations, first.repetitions)};
  }
  return outcome;
}

BenchmarkTimes times_of(const std::vector<const Row*>& rows, bool divided_by_threads) {
  const Row& first = *rows.front();
  BenchmarkTimes times{.name = first.name, .outcome = outcome_of(rows), .threads = first.threads};
  if (!times.outcome.ok()) return times;
  times.outcome = Outcome::decline("it has no repetition, median or mean");
  for (const char* aggregate : {"", "median", "mean"}) {
    for (const Row* row : rows) {
      if (row->aggregate != aggregate) continue;
      const double seconds = row->seconds * (divided_by_threads ? row->threads : 1);
      if (!is_plausible_time(seconds)) {
        times.outcome = Outcome::decline("its real_time is no positive number");
        continue;
      }
      times.samples_s.push_back(seconds);
      times.aggregates_only = !row->aggregate.empty();
      if (!times.aggregates_only) times.iterations = row->iterations / row->threads;
    }
    if (!times.samples_s.empty()) {
      times.outcome = {};
      break;
    }
  }
  return times;
}

/// Returns the run's metadata. The host name and the executable's folder are left out, since a
/// store may be published.
Run run_of_context(const Json& context) {
  Run run{.complete = true, .checked = false};
  if (const std::optional<std::int64_t> time = parse_timestamp(text_at(context, "date")))
    run.started = timestamp_text(*time);
  const std::string program = text_at(context, "executable");
  if (!program.empty()) run.command = {program.substr(program.find_last_of("/\\") + 1)};

  Machine& machine = run.machine;
  machine.cores = count_at(context, "num_cpus");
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
  if (text_at(context, "dry_run") == "true")
    run.warnings.emplace_back("it is a dry run, so each time is that of one cold iteration");
  if (context.contains("library_version"))
    build.libraries["Google Benchmark"] = text_at(context, "library_version");
  return run;
}

/// Other tools also write a top-level list of `benchmarks`.
void refuse_other_tools(const Json& in) {
  const auto is_row = [](const Json& row) {
    return row.is_object() &&
           (row.value("real_time", Json("")).is_number() || row.contains("error_occurred") ||
            row.contains("skip_message") || row.contains("real_coefficient") ||
            text_at(row, "run_type") == "iteration" || text_at(row, "run_type") == "aggregate");
  };
  const Json& rows = in.at("benchmarks");
  if (!rows.is_array() || std::any_of(rows.begin(), rows.end(), is_row)) return;
  const bool has_other_keys = in.size() > 1 + in.count("context");
  if (rows.empty() && (!has_other_keys || context_of(in).contains("num_cpus"))) return;
  const char* tool = "another tool";
  if (in.contains("machine_info")) tool = "pytest-benchmark";
  if (in.contains("devices")) tool = "nvbench";
  throw InputError(fmt::format(
      "it seems to come from {}, and not from Google Benchmark: no benchmark in it has a real_time",
      tool));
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

BenchmarkReport read_benchmark_report(const Json& in) {
  std::vector<Row> rows = read_each(in, "benchmarks", "benchmark", row_from_json);
  find_unmarked_aggregates(rows);
  const Json context = context_of(in);
  BenchmarkReport report{.context = {.executable = text_at(context, "executable"),
                                     .library_version = text_at(context, "library_version"),
                                     .divides_by_threads = divides_by_threads(context)}};
  std::map<std::string, int> uses;
  for (const std::vector<const Row*>& group : group_rows(rows)) {
    BenchmarkTimes& times =
        report.benchmarks.emplace_back(times_of(group, report.context.divides_by_threads));
    times.label = numbered_name(times.name, ++uses[times.name]);
    if (times.label != times.name) {
      report.warnings.push_back(
          fmt::format("another benchmark is also named {0}, so this one is shown as {1}",
                      times.name, times.label));
    }
  }
  if (report.benchmarks.empty()) report.warnings.emplace_back("the file holds no benchmarks");
  return report;
}

Run run_from_benchmark_json(const Json& in) {
  refuse_other_tools(in);
  const BenchmarkReport report = read_benchmark_report(in);
  Run run = run_of_context(context_of(in));
  run.warnings.insert(run.warnings.end(), report.warnings.begin(), report.warnings.end());
  bool multiplied = false;
  for (const BenchmarkTimes& times : report.benchmarks) {
    Result& result = run.results.emplace_back(benchmark_subject(times.name));
    result.variant = times.label;
    result.outcome = times.outcome;
    result.measured.samples_s = times.samples_s;
    if (times.threads == 1) continue;
    // A store may hold times of revision 1, which were imported as the library wrote them.
    result.revision = 2;
    multiplied = report.context.divides_by_threads;
  }
  if (multiplied) {
    run.warnings.emplace_back(
        "its times are multiplied by their thread counts, to match Google Benchmark 1.9");
  }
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
            {"executable", exporting_program},
            {"num_cpus", run.machine.cores},
            {"library_build_type", optimised ? "release" : "debug"},
            {"json_schema_version", 1}}},
          {"benchmarks", rows}};
}

}  // namespace pixbench
