#include "harness/model/record.h"

#include <system_error>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/model/benchmark_file.h"
#include "harness/model/gate_file.h"
#include "harness/model/results_file.h"
#include "harness/model/run_json.h"

namespace pixbench {

namespace fs = std::filesystem;

Record record_from_json(const Json& in) {
  const Json format = in.is_object() ? in.value("format", Json()) : Json();
  if (format.is_number_integer() && format > results_format) {
    throw InputError(
        fmt::format("it has format {}, and this pixbench reads format {}: upgrade pixbench",
                    json_text(format), results_format));
  }
  if (format == results_format && in.contains("results")) return run_from_json(in);
  if (format == results_format && in.contains("verdicts")) return gate_from_json(in);
  if (!in.contains("format") && in.contains("benchmarks")) return run_from_benchmark_json(in);
  throw InputError(
      "it is not a pixbench results file, a gate or Google Benchmark's JSON: its top level has "
      "neither format 1 with results or verdicts, nor benchmarks");
}

Json record_to_json(const Record& record) {
  const Gate* gate = std::get_if<Gate>(&record);
  return gate != nullptr ? gate_to_json(*gate) : run_to_json(std::get<Run>(record));
}

const Run& metadata_of(const Record& record) {
  const Gate* gate = std::get_if<Gate>(&record);
  return gate != nullptr ? gate->metadata : std::get<Run>(record);
}

fs::path record_file(const fs::path& file_or_folder) {
  std::error_code unreadable;
  if (!fs::is_directory(file_or_folder, unreadable)) return file_or_folder;
  for (const char* name : {"results.json", "gate.json", "score.json"}) {
    if (fs::exists(file_or_folder / name, unreadable)) return file_or_folder / name;
  }
  return file_or_folder / "results.json";
}

Record read_record(const fs::path& file) {
  return parse_file(file, read_text_file(file), record_from_json);
}

void write_benchmark_file(const fs::path& file, const Run& run) {
  write_file(file, json_text(run_to_benchmark_json(run), 1) + "\n");
}

void write_record(const fs::path& file, const Run& run) {
  write_file(file, json_text(run_to_json(run), 1) + "\n");
}

void write_record(const fs::path& file, const Gate& gate) {
  write_file(file, json_text(gate_to_json(gate), 1) + "\n");
}

}  // namespace pixbench
