#include "suites/rotate.h"

#include <pixbench/variant.h>

#include "reference/rounding.h"

namespace pixbench {
namespace {

using std::int64_t;

template <class T>
T sample(const ConstView& input, int64_t plane, Rotation::Position at, bool nearest) {
  constexpr int bits = Rotation::fraction_bits;
  constexpr int64_t one = Rotation::one;
  const auto p = [&](int64_t x, int64_t y) {
    const bool is_inside = x >= 0 && x < input.width && y >= 0 && y < input.height;
    return is_inside ? input.at<T>(x, y, plane) : T{};
  };
  if (nearest) return p((at.u + one / 2) >> bits, (at.v + one / 2) >> bits);
  const int64_t x = at.u >> bits;
  const int64_t y = at.v >> bits;
  const double a = static_cast<double>(at.u - x * one) / one;
  const double b = static_cast<double>(at.v - y * one) / one;
  return reference::to_pixel<T>((1 - b) * ((1 - a) * p(x, y) + a * p(x + 1, y)) +
                                b * ((1 - a) * p(x, y + 1) + a * p(x + 1, y + 1)));
}

void rotate(Inputs inputs, Outputs outputs, const RotateParams& params) {
  const Rotation rotation(inputs[0].shape(), params);
  const bool nearest = params.method == "nearest";
  const View& output = outputs[0];
  with_sample_type(output.type, [&]<class T>(T) {
    for (int64_t plane = 0; plane < output.planes; ++plane) {
      for (int64_t y = 0; y < output.height; ++y) {
        for (int64_t x = 0; x < output.width; ++x)
          output.at<T>(x, y, plane) =
              sample<T>(inputs[0], plane, rotation.source_of(x, y), nearest);
      }
    }
  });
}

const Registration registration = register_reference(rotate_suite(), rotate);

}  // namespace
}  // namespace pixbench
