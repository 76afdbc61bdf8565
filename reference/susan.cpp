#include "suites/susan.h"

#include <algorithm>
#include <cstdlib>

#include <pixbench/variant.h>

namespace pixbench {
namespace {

using std::int64_t;

template <class Visit>
void each_pixel(const ConstView& image, Visit visit) {
  for (int64_t plane = 0; plane < image.planes; ++plane) {
    for (int64_t y = 0; y < image.height; ++y) {
      for (int64_t x = 0; x < image.width; ++x) visit(x, y, plane);
    }
  }
}

void susan(Inputs inputs, Outputs outputs, const SusanParams& params) {
  const auto w = susan_weights(params.t);
  const int r = params.radius;
  const View& response = outputs[0];
  each_pixel(response, [&](int64_t x, int64_t y, int64_t plane) {
    const auto p = [&](int i, int j) {
      return inputs[0].nearest<std::uint8_t>(x + i, y + j, plane);
    };
    int n = 0;
    for (int j = 1 - r; j < r; ++j) {
      for (int i = 1 - r; i < r; ++i) {
        if (i * i + j * j < r * r) n += w[std::abs(p(i, j) - p(0, 0))];
      }
    }
    response.at<std::uint16_t>(x, y, plane) = std::max(0, 255 * params.g - n);
  });
  each_pixel(response, [&](int64_t x, int64_t y, int64_t plane) {
    const auto s = [&](int i, int j) {
      return response.nearest<std::uint16_t>(x + i, y + j, plane);
    };
    const bool is_corner = s(0, 0) > std::max({s(-1, -1), s(0, -1), s(1, -1), s(-1, 0), s(1, 0),
                                               s(-1, 1), s(0, 1), s(1, 1)});
    outputs[1].at<std::uint8_t>(x, y, plane) = is_corner ? 1 : 0;
  });
}

const Registration registration = register_reference(susan_suite(), susan);

}  // namespace
}  // namespace pixbench
