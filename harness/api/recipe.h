#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pixbench/parameter.h>
#include <pixbench/pixel_type.h>

namespace pixbench {

/// How the build compiled one Halide pipeline, so that `tune` and `profile` can do it again.
struct Recipe {
  PixelType type = PixelType::u8;
  ParamValues fixed;
  std::string isa;
  std::string function;
  std::string generator;
  /// One `NAME=VALUE`.
  std::string environment;
  std::vector<std::string> arguments;
  /// These further arguments gave the variant a schedule other than the generator's own.
  std::vector<std::string> schedule_arguments;
};

/// In the command of a `HalidePipeline`, this word comes before the `schedule_arguments`.
inline constexpr const char* schedule_arguments_mark = "--";

/// A pipeline with Halide's `profile` feature sets a counter for each Func, whose name follows one
/// of these prefixes. The time is the sum over all its calls.
inline constexpr std::string_view func_seconds_counter = "func_s/";
inline constexpr std::string_view func_heap_counter = "func_heap_bytes/";

/// This environment variable adds variants to a worker. Each takes three lines: the Halide variant
/// to copy, the new schedule's name, and the shared library with its pipelines.
inline constexpr const char* offered_pipelines_variable = "PIXBENCH_PIPELINES";

}  // namespace pixbench
