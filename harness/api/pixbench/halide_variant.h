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
};

/// `pixbench_add_halide_variant` writes the call to this.
Registration register_halide_variant(const std::string& algorithm, const std::string& name,
                                     const std::string& idea, Role role, const std::string& device,
                                     const std::vector<HalidePipeline>& pipelines);

}  // namespace pixbench
