// The JSON of profiles and explanations. Failures are `InputError`s.

#pragma once

#include <nlohmann/json_fwd.hpp>

#include "harness/model/explanation.h"

namespace pixbench {

nlohmann::json profile_run_to_json(const ProfileRun& run);

nlohmann::json explanation_to_json(const Explanation& explanation);
Explanation explanation_from_json(const nlohmann::json& in);

}  // namespace pixbench
