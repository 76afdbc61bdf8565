#include "suites/transpose.h"
#include "variants/opencv_support.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& /*shapes*/, const TransposeParams& params, Context& context) {
  if (params.conjugate != 0) return Decline{"cv::transpose does not conjugate"};
  return on_each_plane(context, [](Inputs inputs, Outputs outputs, std::int64_t plane) {
    cv::transpose(as_mat(inputs[0], plane), as_mat(outputs[0], plane));
  });
}

const Registration registration =
    register_variant(transpose_suite(), {.name = "opencv/transpose",
                                         .idea = "cv::transpose, with c64 as two channels.",
                                         .role = Role::peer,
                                         .prepare = prepare,
                                         .screen = screen_offsets<TransposeParams>});

}  // namespace
}  // namespace pixbench
