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
/// With `outline`, this also writes the generator's `OwnSchedule` to this file.
inline const std::string own_schedule = "pixbench.own=";
/// Compiles the reference, and writes the last members of a `GeneratorTable` to this file.
inline const std::string reference = "pixbench.reference=";
/// The `OutlinedCase`, as JSON.
inline const std::string the_case = "pixbench.case=";
inline const std::string memory_bytes = "pixbench.memory=";
}  // namespace generator_flag

struct OutlinedCase {
  /// The input shapes come first, followed by the output shapes.
  std::vector<Shape> shapes;
  std::map<std::string, double> scalars;
  /// True if every case of the suite has as many planes as this one.
  bool has_fixed_planes = false;
};

PIXBENCH_JSON_STRUCT(OutlinedCase, shapes, scalars, has_fixed_planes)

struct OwnSchedule {
  /// This is null if no file can hold the schedule, and `omitted` then says why.
  Json schedule;
  /// Each entry names a directive that the schedule file could not hold, and its stage.
  std::vector<std::string> omitted;
};

PIXBENCH_JSON_STRUCT(OwnSchedule, schedule, omitted)

}  // namespace pixbench::schedules
