#include "suites/local_laplacian.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include <pixbench/variant.h>

namespace pixbench {
namespace {

using std::int64_t;

/// One level of a pyramid over the infinitely extended image. A Gaussian level is constant outside
/// [-2, last], so storing that range is enough. Other levels are only read inside that range.
struct Level {
  int64_t last_x, last_y;
  std::vector<double> values;

  template <class Function>
  Level(int64_t last_column, int64_t last_row, Function function)
      : last_x(last_column), last_y(last_row) {
    values.reserve((last_x + 3) * (last_y + 3));
    for (int64_t y = -2; y <= last_y; ++y) {
      for (int64_t x = -2; x <= last_x; ++x) values.push_back(function(x, y));
    }
  }

  double operator()(int64_t x, int64_t y) const {
    return values[(std::clamp<int64_t>(y, -2, last_y) + 2) * (last_x + 3) +
                  std::clamp<int64_t>(x, -2, last_x) + 2];
  }
};

Level down(const Level& f) {
  return {f.last_x / 2 + 1, f.last_y / 2 + 1, [&](int64_t x, int64_t y) {
            const auto row = [&](int64_t j) {
              return (f(2 * x - 1, j) + 3 * f(2 * x, j) + 3 * f(2 * x + 1, j) + f(2 * x + 2, j)) /
                     8;
            };
            return (row(2 * y - 1) + 3 * row(2 * y) + 3 * row(2 * y + 1) + row(2 * y + 2)) / 8;
          }};
}

double up(const Level& f, int64_t x, int64_t y) {
  const auto far = [](int64_t i) { return (i >> 1) + (i % 2 == 0 ? -1 : 1); };
  const auto row = [&](int64_t j) { return 0.75 * f(x >> 1, j) + 0.25 * f(far(x), j); };
  return 0.75 * row(y >> 1) + 0.25 * row(far(y));
}

std::vector<Level> gaussian_pyramid(Level base, int height) {
  std::vector<Level> pyramid;
  pyramid.push_back(std::move(base));
  while (std::ssize(pyramid) < height) pyramid.push_back(down(pyramid.back()));
  return pyramid;
}

void local_laplacian(Inputs inputs, Outputs outputs, const LocalLaplacianParams& params) {
  const ConstView& input = inputs[0];
  const int top = params.levels - 1;
  const int last = params.pyramid - 1;
  const auto base = [&](auto function) {
    return Level(input.width - 1, input.height - 1, function);
  };
  const auto luma = [&](int64_t x, int64_t y) {
    const auto channel = [&](int c) { return input.nearest<std::uint16_t>(x, y, c); };
    return 299 * channel(0) + 587 * channel(1) + 114 * channel(2);
  };
  const auto gray = [&](int64_t x, int64_t y) { return luma(x, y) / 65535000.0; };
  const auto idx = [&](int64_t x, int64_t y) {
    const auto scale = static_cast<float>(256.0 * top / 65535000);
    return std::min(static_cast<int>(static_cast<float>(luma(x, y)) * scale), 256 * top);
  };
  const auto remap = [&](int i) {
    const double t = i / 256.0;
    return params.alpha / top * t * std::exp(-t * t / 2);
  };

  const std::vector<Level> intensity = gaussian_pyramid(base(gray), params.pyramid);
  std::vector<Level> blended = intensity;
  for (Level& level : blended) std::fill(level.values.begin(), level.values.end(), 0);

  // Handle one intensity level k at a time. Each adds its share of lerp(Lap(li), Lap(li + 1), v -
  // li).
  for (int k = 0; k <= top; ++k) {
    const double centre = static_cast<double>(k) / top;
    const std::vector<Level> g = gaussian_pyramid(base([&](int64_t x, int64_t y) {
                                                    return params.beta * (gray(x, y) - centre) +
                                                           centre + remap(idx(x, y) - 256 * k);
                                                  }),
                                                  params.pyramid);
    for (int j = 0; j <= last; ++j) {
      blended[j] = Level(g[j].last_x, g[j].last_y, [&](int64_t x, int64_t y) {
        const double v = intensity[j](x, y) * top;
        const int li = std::clamp(static_cast<int>(v), 0, top - 1);
        if (k != li && k != li + 1) return blended[j](x, y);
        const double laplacian = g[j](x, y) - (j < last ? up(g[j + 1], x, y) : 0);
        return blended[j](x, y) + laplacian * (k == li ? 1 - (v - li) : v - li);
      });
    }
  }
  for (int j = last - 1; j >= 0; --j) {
    blended[j] = Level(blended[j].last_x, blended[j].last_y, [&](int64_t x, int64_t y) {
      return blended[j](x, y) + up(blended[j + 1], x, y);
    });
  }

  for (int c = 0; c < 3; ++c) {
    for (int64_t y = 0; y < input.height; ++y) {
      for (int64_t x = 0; x < input.width; ++x) {
        const double in = input.at<std::uint16_t>(x, y, c) / 65535.0;
        const double colour = blended[0](x, y) * (in + 0.01) / (intensity[0](x, y) + 0.01);
        outputs[0].at<std::uint16_t>(x, y, c) =
            static_cast<std::uint16_t>(65535 * std::clamp(colour, 0.0, 1.0));
      }
    }
  }
}

const Registration registration = register_reference(local_laplacian_suite(), local_laplacian);

}  // namespace
}  // namespace pixbench
