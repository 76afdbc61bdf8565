#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pixbench/halide_variant.h>

#include "harness/backends/halide/arguments.h"

namespace pixbench {

/// An interval for each dimension of a buffer.
using Region = std::vector<Interval>;

struct BoundsAnswer {
  /// These are the regions that the pipeline would read and write, and the strides that it wants.
  /// They are empty if it refuses the outputs, and `refusal` then says why.
  std::vector<Region> regions;
  std::vector<std::vector<std::int64_t>> strides;
  std::string refusal;
};

/// Asks a pipeline what it needs to compute the outputs' regions, and computes nothing. `regions`
/// has an entry for each buffer, with the inputs first.
BoundsAnswer query_bounds(const HalidePipeline& pipeline, const std::vector<Region>& regions,
                          const ParamValues& params);

}  // namespace pixbench
