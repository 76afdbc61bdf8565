#include <tuple>

#include "suites/median.h"
#include "variants/vips_support.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& shapes, const MedianParams& params, Context& context) {
  const int side = 2 * params.radius + 1;
  if (side > std::min(shapes.inputs[0].width, shapes.inputs[0].height))
    return Decline{"libvips refuses a window that is larger than the image"};
  // The bug is libvips' issue 4609.
  if (shapes.type == PixelType::u8 && params.radius > 1 &&
      std::tuple(vips_version(0), vips_version(1), vips_version(2)) < std::tuple(8, 17, 2))
    return Decline{"libvips before 8.17.2 computes wrong ranks of u8 above radius 1"};
  return through_vips(context, [side](const vips::VImage& input, std::size_t /*port*/) {
    return input.rank(side, side, side * side / 2);
  });
}

const Registration registration =
    register_variant(median_suite(), {.name = "vips/rank",
                                      .idea = "vips_rank, with the operation cache off.",
                                      .role = Role::peer,
                                      .prepare = prepare,
                                      .screen = screen_for_vips<MedianParams>});

}  // namespace
}  // namespace pixbench
