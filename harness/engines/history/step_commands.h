// The shell commands that settle a change in a series between the commits `good` and `bad`. Each is
// empty if the series' case cannot be gated there.

#pragma once

#include <string>

#include "harness/model/history.h"

namespace pixbench {

std::string confirming_command(const Series& series, const std::string& good,
                               const std::string& bad);

/// If no stored gate recorded how to build a commit, the command has a placeholder for that.
/// A creep is made of steps under the usual threshold, so its command gets a lower one.
std::string bisecting_command(const Series& series, const std::string& good, const std::string& bad,
                              double ratio, bool is_creep);

}  // namespace pixbench
