#pragma once

#include <string>

#include "harness/engines/build/build_engine.h"

namespace pixbench {

/// Returns the CMakeLists.txt of a project that builds the worker `name`. Throws `InputError` if a
/// file is missing, or if CMake could not take a value as it is.
std::string cmake_project(const BuildOptions& options, const std::string& name);

}  // namespace pixbench
