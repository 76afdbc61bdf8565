#include "suites/transpose.h"
#include "variants/opencv_support.h"

namespace pixbench {
namespace {

Prepared prepare(const Shapes& shapes, const TransposeParams& params, Context& context) {
  if (params.conjugate != 0) return Decline{"cv::transpose does not conjugate"};
  return [bands = opencv_bands(shapes.outputs[0], context, 64)](Inputs inputs, Outputs outputs,
                                                                Context& on) {
    bands.each(on, [&](const PeerBand& band, int /*thread*/) {
      cv::transpose(as_mat(inputs[0], band.plane).colRange(band.first, band.first + band.rows),
                    as_mat(outputs[0], band));
    });
  };
}

const Registration registration =
    register_variant(transpose_suite(), {.name = "opencv/transpose",
                                         .idea = "cv::transpose, with c64 as two channels.",
                                         .role = Role::peer,
                                         .prepare = prepare,
                                         .screen = screen_offsets<TransposeParams>});

}  // namespace
}  // namespace pixbench
