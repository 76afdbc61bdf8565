// Describes a run's command, machine and build as text, for reports and for telling runs apart.

#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "harness/model/run.h"

namespace pixbench {

/// Pairs of a name and a value, for people to read.
using Environment = std::vector<std::pair<std::string, std::string>>;

/// Describes the command, the machine and the build.
Environment environment_of(const Run& run);

Environment build_environment_of(const Source& source, const std::map<std::string, Build>& workers);

/// Names the compiler, its flags and the libraries.
std::string build_text(const Build& build);

/// Returns text such as "commit 0123456789 with uncommitted changes".
std::string side_text(const Source& source, const std::map<std::string, Build>& workers);

}  // namespace pixbench
