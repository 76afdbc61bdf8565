#pragma once

#include <filesystem>
#include <string>

#include <pixbench/error.h>

namespace pixbench {

/// Returns an error that starts with `what`, shows the log's first error or else its last lines,
/// and says where the whole log is.
InputError build_failure(const std::string& what, const std::filesystem::path& log);

}  // namespace pixbench
