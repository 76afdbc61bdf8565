#pragma once

#include <string>
#include <vector>

#include <pixbench/variant.h>

struct halide_filter_metadata_t;

namespace pixbench {

/// One ahead-of-time compilation of a generator.
struct HalidePipeline {
  PixelType type;
  /// The parameter values that this pipeline was specialised for at compile time.
  ParamValues fixed;
  /// The instruction set that it was compiled for. This is empty for a GPU pipeline.
  std::string isa;
  int (*call)(void** arguments);
  const halide_filter_metadata_t* (*metadata)();
  /// The command that `pixbench tune` uses to recompile the pipeline: an environment setting
  /// (NAME=VALUE), the generator's path, and then all its arguments except the schedule.
  std::vector<std::string> command{};
};

struct HalideVariant {
  std::string algorithm;
  /// The next five members have the same meaning as in `Variant`.
  std::string name;
  std::string idea;
  Role role = Role::tuned;
  std::string device;
  bool interleaved = false;
  /// The variant declines a case if any output is narrower or shorter than this.
  Size least_size;
  std::vector<HalidePipeline> pipelines;
};

/// The CMake function `pixbench_add_halide_variant` generates the call to this.
Registration register_halide_variant(const HalideVariant& halide);

}  // namespace pixbench
