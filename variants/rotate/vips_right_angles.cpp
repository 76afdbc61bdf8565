#include "variants/rotate/peer_matrix.h"
#include "variants/vips_support.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& shapes, const RotateParams& params, Context& context) {
  const Rotation rotation(shapes.inputs[0], params);
  if (!is_whole_turn(rotation, shapes.inputs[0]))
    return Decline{
        "vips_affine rounds its positions, so only a whole image at a right angle is the same"};
  const VipsAngle quarter = rotation.sine > 0 ? VIPS_ANGLE_D90 : VIPS_ANGLE_D270;
  const VipsAngle half = rotation.cosine > 0 ? VIPS_ANGLE_D0 : VIPS_ANGLE_D180;
  return through_vips(
      context, [angle = rotation.sine == 0 ? half : quarter](
                   const vips::VImage& input, std::size_t /*port*/) { return input.rot(angle); });
}

const Registration registration =
    register_variant(rotate_suite(), {.name = "vips/right_angles",
                                      .idea = "vips_rot, with the operation cache off.",
                                      .role = Role::peer,
                                      .prepare = prepare,
                                      .screen = screen_for_vips<RotateParams>});

}  // namespace
}  // namespace pixbench
