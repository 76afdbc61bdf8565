#pragma once

#include <string>
#include <vector>

#include <pixbench/parameter.h>
#include <pixbench/pixel_type.h>

namespace pixbench {

/// How the build compiled one Halide pipeline, so that `tune` can do it again with another
/// schedule.
struct Recipe {
  PixelType type = PixelType::u8;
  ParamValues fixed;
  std::string isa;
  std::string function;
  std::string generator;
  /// One `NAME=VALUE`.
  std::string environment;
  std::vector<std::string> arguments;
};

/// This environment variable adds variants to a worker. Each takes three lines: the Halide variant
/// to copy, the new schedule's name, and the shared library with its pipelines.
inline constexpr const char* offered_pipelines_variable = "PIXBENCH_PIPELINES";

}  // namespace pixbench
