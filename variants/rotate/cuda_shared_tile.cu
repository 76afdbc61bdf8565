// A block copies the source of its tile to shared memory by rows, with zeros outside the image.
// The scattered reads then stay on the chip, and need no tests.

#include "suites/rotate.h"
#include "variants/cuda_pixels.h"

namespace pixbench::cuda {
namespace {

constexpr int side = 32;
constexpr int run = 4;
constexpr int block_threads = side * side / run;
// A tile's diagonal is 44 pixels. A source row also has a neighbour, and starts on a pack.
constexpr int source_rows = 46;
constexpr int source_pitch = 53;
constexpr int bits = Rotation::fraction_bits;

template <class T, bool Bilinear>
__global__ void __launch_bounds__(block_threads)
    rotate(Planes<const T> input, Planes<T> output, Tiling tiling, Rotation rotation) {
  using Run = Pack<T, run>;
  auto* source = shared_memory<float>();
  const Tiling::Corner corner = tiling.corner();
  const auto c = static_cast<int>(rotation.cosine);
  const auto s = static_cast<int>(rotation.sine);
  const Rotation::Position origin = rotation.source_of(corner.x, corner.y);
  const std::int64_t u = origin.u + (Bilinear ? 0 : Rotation::one / 2);
  const std::int64_t v = origin.v + (Bilinear ? 0 : Rotation::one / 2);
  const auto least = [](int a, int b) { return (side - 1) * (min(a, 0) + min(b, 0)); };
  const int left = static_cast<int>((u + least(c, s)) >> bits) & -run;
  const auto top = static_cast<int>((v + least(-s, c)) >> bits);
  const int columns = static_cast<int>((u - least(-c, -s)) >> bits) + 2 - left;
  const int rows = static_cast<int>((v - least(s, -c)) >> bits) + 2 - top;

  for_each_in_block(ceil_div(columns, run), rows, [&](int pack, int j) {
    const int x = left + pack * run;
    const bool has_pixels = x >= 0 && top + j >= 0 && input.holds(x, top + j);
    const Run pixels =
        has_pixels ? Run::load(input.row(top + j, corner.plane), x, input.width) : Run{};
#pragma unroll
    for (int i = 0; i < run; ++i)
      source[j * source_pitch + pack * run + i] =
          x + i < input.width ? static_cast<float>(pixels.get(i)) : 0.0F;
  });
  __syncthreads();

  const int x = thread_x() * run;
  const int y = thread_y();
  if (!output.holds(corner.x + x, corner.y + y)) return;
  Run pixels{};
#pragma unroll
  for (int i = 0; i < run; ++i) {
    const int at_u = static_cast<int>(u - left * Rotation::one) + c * (x + i) + s * y;
    const int at_v = static_cast<int>(v - top * Rotation::one) + c * y - s * (x + i);
    const float* p = source + ((at_v >> bits) * source_pitch + (at_u >> bits));
    float value = p[0];
    if constexpr (Bilinear) {
      const auto mix = [](float a, float b, int position) {
        return a + (b - a) * (static_cast<float>(position & (Rotation::one - 1)) *
                              (1.0F / Rotation::one));
      };
      value = mix(mix(value, p[1], at_u), mix(p[source_pitch], p[source_pitch + 1], at_u), at_v);
    }
    pixels.set(i, to_pixel<T>(value));
  }
  pixels.store(output.row(corner.y + y, corner.plane), corner.x + x, output.width);
}

Prepared prepare(const Shapes& shapes, const RotateParams& params, Context& /*context*/) {
  const Rotation rotation(shapes.inputs[0], params);
  const Tiling tiling(rotation.output, side, side);
  return with_sample_type(shapes.type, [&]<class T>(T) -> Kernel {
    const auto kernel = params.method == "nearest" ? rotate<T, false> : rotate<T, true>;
    return [=](Inputs inputs, Outputs outputs, Context& context) {
      launch(context,
             {tiling.blocks, dim3(side / run, side), sizeof(float) * source_rows * source_pitch},
             kernel, Planes<const T>(inputs[0]), Planes<T>(outputs[0]), tiling, rotation);
    };
  });
}

const Registration registration = cuda::register_variant(
    rotate_suite(),
    {.name = "shared_tile",
     .idea = "Each block copies its tile's source to shared memory by rows, and samples it there.",
     .prepare = prepare});

}  // namespace
}  // namespace pixbench::cuda
