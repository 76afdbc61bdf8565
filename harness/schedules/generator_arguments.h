#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "harness/base/json.h"

namespace pixbench::schedules {

/// What a generator is told beyond Halide's own arguments, each as `pixbench.NAME=VALUE`.
namespace generator_flag {
/// The schedule file to apply in place of the generator's schedule. Empty leaves it to an
/// autoscheduler.
inline const std::string schedule = "pixbench.schedule=";
/// Writes the outline to this file, and compiles nothing.
inline const std::string outline = "pixbench.outline=";
/// The `OutlinedCase`, as JSON.
inline const std::string the_case = "pixbench.case=";
inline const std::string memory_bytes = "pixbench.memory=";
}  // namespace generator_flag

struct OutlinedCase {
  /// The input shapes come first, followed by the output shapes.
  std::vector<Shape> shapes;
  std::map<std::string, double> scalars;
};

PIXBENCH_JSON_STRUCT(OutlinedCase, shapes, scalars)

}  // namespace pixbench::schedules
