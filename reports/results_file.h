#pragma once

// `results.json`, as results.schema.json describes it. Failures are `InputError`s.

#include <filesystem>

#include "reports/results.h"

namespace pixbench {

void write_results_file(const std::filesystem::path& path, const Run& run);

Run read_results_file(const std::filesystem::path& path);

}  // namespace pixbench
