#include "suites/transpose.h"
#include "variants/vips_support.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& /*shapes*/, const TransposeParams& params, Context& context) {
  if (params.conjugate != 0) return Decline{"vips_rot does not conjugate"};
  return through_vips(context, [](const vips::VImage& input, std::size_t /*port*/) {
    return input.flipver().rot90();
  });
}

const Registration registration = register_variant(
    transpose_suite(),
    {.name = "vips/rotate_and_flip",
     .idea = "vips_flip and vips_rot in one pipeline, with the operation cache off.",
     .role = Role::peer,
     .prepare = prepare,
     .screen = screen_for_vips<TransposeParams>});

}  // namespace
}  // namespace pixbench
