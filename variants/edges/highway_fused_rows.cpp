#include "variants/edges/band_filter.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& shapes, const NoParams& /*params*/, Context& context) {
  return [filter = make_band_filter(shapes.inputs[0].width, context)](Inputs inputs,
                                                                      Outputs outputs, Context&) {
    filter({.own = inputs[0], .image_height = inputs[0].height}, outputs[0], 0, inputs[0].height,
           {});
  };
}

const Registration registration = register_highway_variant(
    edges_suite(),
    {.name = "fused_rows",
     .idea =
         "The sliding grid, with gamma and Sobel on each row of cells while it is in the cache.",
     .prepare = prepare});

}  // namespace
}  // namespace pixbench
