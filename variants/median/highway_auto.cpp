#include "variants/median/highway_methods.h"
#include "variants/median/networks/compiled.h"

namespace pixbench {
namespace {

/// Above this radius histograms are faster than networks, as measured with AVX2. Wider pixels slow
/// the networks, since a vector holds fewer, but also slow the histograms, which must sort them
/// first.
int largest_network_radius(PixelType type) {
  if (type == PixelType::u8) return 9;
  return type == PixelType::u16 ? 19 : 12;
}

Prepared prepare(const Shapes& shapes, const MedianParams& params, Context& context) {
  if (params.radius <= networks::largest_compiled_radius)
    return prepare_tiled_network(shapes, params, context);
  if (params.radius <= context.knob("network_radius", largest_network_radius(shapes.type)))
    return prepare_interpreted_network(shapes, params, context);
  return shapes.type == PixelType::u8 ? prepare_column_histograms(shapes, params, context)
                                      : prepare_ranked_histograms(shapes, params, context);
}

std::vector<Knob> knobs() {
  std::vector<Knob> all = tiled_network_knobs();
  all.push_back({"network_radius",
                 {6, 9, 12, 19, 25},
                 "the largest radius that gets a network and not histograms"});
  return all;
}

const Registration registration = register_highway_variant(
    median_suite(), {.name = "auto",
                     .idea = "The fastest of the Highway methods for the type and the radius.",
                     .prepare = prepare,
                     .knobs = knobs()});

}  // namespace
}  // namespace pixbench
