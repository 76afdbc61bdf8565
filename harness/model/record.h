#pragma once

// Reads and writes files of runs and gates. Failures are `InputError`s that name the file.

#include <filesystem>
#include <variant>

#include <nlohmann/json_fwd.hpp>

#include "harness/model/gate.h"
#include "harness/model/run.h"

namespace pixbench {

using Record = std::variant<Run, Gate>;

/// Returns a file's path unchanged. For a folder it returns `results.json`, or else the
/// `gate.json` or `score.json` that it has.
std::filesystem::path record_file(const std::filesystem::path& file_or_folder);

/// Reads a run or a gate. Google Benchmark's JSON becomes an unchecked run.
Record record_from_json(const nlohmann::json& in);

nlohmann::json record_to_json(const Record& record);

/// Returns the run itself, or the gate's machine, command and candidate.
const Run& metadata_of(const Record& record);

Record read_record(const std::filesystem::path& file);

void write_record(const std::filesystem::path& file, const Run& run);
void write_record(const std::filesystem::path& file, const Gate& gate);

/// Writes the run in Google Benchmark's format.
void write_benchmark_file(const std::filesystem::path& file, const Run& run);

}  // namespace pixbench
