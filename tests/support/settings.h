#pragma once

#include <cstdlib>
#include <string>

namespace pixbench::testing {

/// Returns an environment variable, by which a test configures a worker.
inline std::string setting(const char* name, const char* otherwise = "") {
  const char* value = std::getenv(name);
  return value == nullptr ? otherwise : value;
}

}  // namespace pixbench::testing
