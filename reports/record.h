#pragma once

// Any file of measurements. Failures are `InputError`s that name the file.

#include <filesystem>
#include <variant>

#include <nlohmann/json_fwd.hpp>

#include "reports/gate/gate.h"
#include "reports/results.h"

namespace pixbench {

using Record = std::variant<Run, Gate>;

/// The file itself, or a folder's `results.json`, or else its `gate.json`.
std::filesystem::path record_file(const std::filesystem::path& file_or_folder);

/// A run, a gate, or Google Benchmark's JSON as an unchecked run.
Record record_from_json(const nlohmann::json& in);

Record read_record(const std::filesystem::path& file);

void write_record(const std::filesystem::path& file, const Run& run);
void write_record(const std::filesystem::path& file, const Gate& gate);

/// In Google Benchmark's format.
void write_benchmark_file(const std::filesystem::path& file, const Run& run);

}  // namespace pixbench
