#pragma once

// Any file of measurements. Failures are `InputError`s that name the file.

#include <filesystem>
#include <variant>

#include "reports/gate.h"
#include "reports/results.h"

namespace pixbench {

using Record = std::variant<Run, Gate>;

/// The file itself, or a folder's `results.json`, or else its `gate.json`.
std::filesystem::path record_file(const std::filesystem::path& file_or_folder);

Record read_record(const std::filesystem::path& file);

void write_record(const std::filesystem::path& file, const Run& run);
void write_record(const std::filesystem::path& file, const Gate& gate);

}  // namespace pixbench
