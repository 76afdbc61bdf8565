#pragma once

#include <string>

#include "harness/model/history.h"

namespace pixbench {

/// Returns the shell command that gates the series' case at commit `bad` against commit `good`.
std::string confirming_command(const Series& series, const std::string& good,
                               const std::string& bad);

}  // namespace pixbench
