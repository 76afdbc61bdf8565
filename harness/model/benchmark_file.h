#pragma once

// Reads and writes Google Benchmark's JSON. Failures are `InputError`s.

#include <string>

#include <nlohmann/json_fwd.hpp>

#include "harness/model/run.h"

namespace pixbench {

/// Returns a result that identifies a benchmark by name, and has no case or times.
Result benchmark_subject(const std::string& name);

/// Returns `name` for its first use, and "name #2" and so on for duplicates. `use` counts from 1.
std::string numbered_name(const std::string& name, int use);

/// Returns an unchecked run with one result per benchmark. The benchmark's name is the variant.
Run run_from_benchmark_json(const nlohmann::json& in);

/// Writes one row for each ok result, with its best time. Failures are left out, since Google
/// Benchmark's `compare.py` shows an error row as 100% faster.
nlohmann::json run_to_benchmark_json(const Run& run);

}  // namespace pixbench
