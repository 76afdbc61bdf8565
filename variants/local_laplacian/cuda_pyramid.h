#pragma once

#include <cmath>
#include <vector>

#include "suites/local_laplacian.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {

inline constexpr int most_pyramid_levels = 12;

/// One pyramid level with any number of layers. A Gaussian level is constant outside [-2, last], so
/// only that range is stored.
template <class V>
struct Level {
  V* values;
  int last_x, last_y;

  [[nodiscard]] __host__ __device__ int columns() const { return last_x + 3; }
  [[nodiscard]] __host__ __device__ int rows() const { return last_y + 3; }
  [[nodiscard]] __host__ __device__ std::int64_t area() const {
    return std::int64_t{columns()} * rows();
  }

  /// The shape to tile. Its position (0, 0) is (-2, -2) in the level.
  [[nodiscard]] Shape shape() const { return {PixelType::f32, columns(), rows()}; }

  __device__ V& operator()(int x, int y, int layer = 0) const {
    return values[layer * area() + std::int64_t{clamped(y, -2, last_y) + 2} * columns() +
                  clamped(x, -2, last_x) + 2];
  }
};

/// Owns the device memory of levels.
class LevelStore {
 public:
  /// Allocates level `j` of an image's pyramid.
  template <class V>
  Level<V> add(const Shape& image, int j, int layers) {
    Level<V> level{nullptr, static_cast<int>(image.width - 1), static_cast<int>(image.height - 1)};
    for (int step = 0; step < j; ++step)
      level = {nullptr, level.last_x / 2 + 1, level.last_y / 2 + 1};
    const std::shared_ptr<V> memory = allocate<V>(level.area() * layers);
    level.values = memory.get();
    memory_.push_back(memory);
    return level;
  }

 private:
  std::vector<std::shared_ptr<void>> memory_;
};

/// Applies the weights [1 3 3 1] / 8 to `tap(-1)` through `tap(2)`.
template <class Tap>
__device__ auto halve(Tap tap) {
  return 0.125F * (tap(-1) + tap(2)) + 0.375F * (tap(0) + tap(1));
}

template <class Fine>
__device__ auto down(Fine fine, int x, int y) {
  return halve([&](int j) { return halve([&](int i) { return fine(2 * x + i, 2 * y + j); }); });
}

template <class Coarse>
__device__ float up(Coarse coarse, int x, int y) {
  const auto far = [](int i) { return (i >> 1) + (i & 1) * 2 - 1; };
  const auto row = [&](int j) { return 0.75F * coarse(x >> 1, j) + 0.25F * coarse(far(x), j); };
  return 0.75F * row(y >> 1) + 0.25F * row(far(y));
}

/// The filter's pointwise steps.
struct Tones {
  static constexpr float gray_per_luma = 1 / 65535000.0F;

  int top;
  float index_scale;

  explicit Tones(const LocalLaplacianParams& params)
      : top(params.levels - 1), index_scale(static_cast<float>(256.0 * top / 65535000)) {}

  struct Pixel {
    int red, green, blue;
    float gray;
    int index;
  };

  __device__ static int luma_of(int red, int green, int blue) {
    return 299 * red + 587 * green + 114 * blue;
  }

  /// Rounding a luma to a float moves it by at most 2, so this is exact.
  __device__ static int blue_of(float luma, int red, int green) {
    return (static_cast<int>(luma) - luma_of(red, green, 0) + 57) / 114;
  }

  [[nodiscard]] __device__ Pixel read(const Planes<const std::uint16_t>& input, int x,
                                      int y) const {
    Pixel pixel{input.nearest(x, y, 0), input.nearest(x, y, 1), input.nearest(x, y, 2)};
    const auto luma = static_cast<float>(luma_of(pixel.red, pixel.green, pixel.blue));
    pixel.gray = luma * gray_per_luma;
    pixel.index = min(static_cast<int>(luma * index_scale), 256 * top);
    return pixel;
  }

  [[nodiscard]] __device__ int layer_below(float intensity) const {
    return clamped(static_cast<int>(intensity * static_cast<float>(top)), 0, top - 1);
  }

  /// Interpolates between the two layers `band(k)` that enclose `intensity`.
  template <class Band>
  [[nodiscard]] __device__ float blend(float intensity, Band band) const {
    const float v = intensity * static_cast<float>(top);
    const int k = layer_below(intensity);
    const float lower = band(k);
    return lower + (v - static_cast<float>(k)) * (band(k + 1) - lower);
  }

  /// Returns the weight that `blend` gives to layer `k`.
  [[nodiscard]] __device__ float share(float intensity, int k) const {
    return fmaxf(0, 1 - fabsf(intensity * static_cast<float>(top) - static_cast<float>(k)));
  }

  __device__ static float gain_of(float filtered, float gray) {
    return __fdividef(filtered, gray + 0.01F);
  }

  __device__ static std::uint16_t scaled(int value, float gain) {
    return static_cast<std::uint16_t>(
        65535 * __saturatef(gain * (static_cast<float>(value) * (1 / 65535.0F) + 0.01F)));
  }

  __device__ static void write(const Planes<std::uint16_t>& output, int x, int y,
                               const Pixel& pixel, float filtered) {
    const float gain = gain_of(filtered, pixel.gray);
    output.row(y, 0)[x] = scaled(pixel.red, gain);
    output.row(y, 1)[x] = scaled(pixel.green, gain);
    output.row(y, 2)[x] = scaled(pixel.blue, gain);
  }
};

/// Tabulates the remapped image G0(k) minus beta * gray, at [index * stride + k].
inline std::vector<float> remap_table(const LocalLaplacianParams& params, int stride) {
  const int top = params.levels - 1;
  std::vector<float> table;
  for (int index = 0; index <= 256 * top; ++index) {
    for (int k = 0; k < stride; ++k) {
      const double t = index / 256.0 - k;
      table.push_back(static_cast<float>(
          ((1 - params.beta) * k + params.alpha * t * std::exp(-t * t / 2)) / top));
    }
  }
  return table;
}

}  // namespace pixbench::cuda
