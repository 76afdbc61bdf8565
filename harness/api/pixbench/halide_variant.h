#pragma once

#include <string>
#include <vector>

#include <pixbench/variant.h>

struct halide_filter_metadata_t;

namespace pixbench {

/// One ahead-of-time compilation of a generator.
struct HalidePipeline {
  PixelType type;
  /// The parameters that were fixed when it was compiled.
  ParamValues fixed;
  /// Empty for a GPU pipeline.
  std::string isa;
  int (*call)(void** arguments);
  const halide_filter_metadata_t* (*metadata)();
  /// For `tune`: an assignment to a variable, the generator, and its arguments but for the
  /// schedule.
  std::vector<std::string> command{};
};

struct HalideVariant {
  std::string algorithm;
  /// These five are as in `Variant`.
  std::string name;
  std::string idea;
  Role role = Role::tuned;
  std::string device;
  bool interleaved = false;
  /// It declines outputs that are narrower or lower.
  Size least_size;
  std::vector<HalidePipeline> pipelines;
};

/// `pixbench_add_halide_variant` writes the call to this.
Registration register_halide_variant(const HalideVariant& halide);

}  // namespace pixbench
