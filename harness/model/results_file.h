#pragma once

// Reads and writes `results.json`, as results.schema.json describes it. Failures are `InputError`s.

#include <nlohmann/json_fwd.hpp>

#include "harness/model/run.h"

namespace pixbench {

nlohmann::json run_to_json(const Run& run);

Run run_from_json(const nlohmann::json& in);

}  // namespace pixbench
