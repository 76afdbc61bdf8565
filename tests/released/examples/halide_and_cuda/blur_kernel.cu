#include <pixbench/cuda.h>

#include "blur_suite.h"

using namespace pixbench;
using std::int64_t;
using std::uint16_t;

static __global__ void blur(ConstView input, View output) {
  const int64_t index = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const int64_t x = index % input.width;
  const int64_t y = index / input.width % input.height;
  const int64_t plane = index / input.width / input.height;
  if (plane >= input.planes) return;

  const auto* pixels = static_cast<const uint16_t*>(input.data) + plane * input.plane_stride;
  int sum = 0;
  for (int i = 0; i < 9; ++i) {
    sum += pixels[std::clamp<int64_t>(y + i / 3 - 1, 0, input.height - 1) * input.row_stride +
                  std::clamp<int64_t>(x + i % 3 - 1, 0, input.width - 1)];
  }
  static_cast<uint16_t*>(output.data)[plane * output.plane_stride + y * output.row_stride + x] =
      sum / 9;
}

static Prepared prepare(const Shapes& shapes, const NoParams& /*params*/, Context& /*context*/) {
  const cuda::Launch grid{.blocks = (shapes.outputs[0].pixels() + 255) / 256, .threads = dim3(256)};
  return [grid](Inputs in, Outputs out, Context& context) {
    cuda::launch(context, grid, blur, in[0], out[0]);
  };
}

static const Registration offered = cuda::register_variant(
    blur_suite(),
    {.name = "thread_per_pixel", .idea = "Nine loads for each thread.", .prepare = prepare});
