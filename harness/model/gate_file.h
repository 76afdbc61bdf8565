#pragma once

// Reads and writes `gate.json`, as gate.schema.json describes it. Failures are `InputError`s.

#include <nlohmann/json_fwd.hpp>

#include "harness/model/gate.h"

namespace pixbench {

nlohmann::json gate_to_json(const Gate& gate);

Gate gate_from_json(const nlohmann::json& in);

nlohmann::json verdict_to_json(const Verdict& verdict);
Verdict verdict_from_json(const nlohmann::json& in);

}  // namespace pixbench
