#pragma once

// Google Benchmark's JSON. Failures are `InputError`s.

#include <nlohmann/json_fwd.hpp>

#include "reports/results.h"

namespace pixbench {

/// A result that has just its name.
Result benchmark_subject(const std::string& name);

/// What the second benchmark of one name is called, and so on. `use` counts from 1.
std::string numbered_name(const std::string& name, int use);

/// An unchecked run with one result for each benchmark, whose name is its variant.
Run run_from_benchmark_json(const nlohmann::json& in);

/// One row for each ok result, with its best time. Failures are left out, since `compare.py` shows
/// an error row as 100% faster.
nlohmann::json run_to_benchmark_json(const Run& run);

}  // namespace pixbench
