#include "datasets/recipes.h"

#include <array>
#include <bit>
#include <span>

#include "datasets/image_pixels.h"
#include "datasets/levels.h"
#include "datasets/photo.h"
#include "datasets/scene.h"

namespace pixbench {
namespace {

using std::int64_t;

struct RowPlace {
  std::uint64_t seed;
  int64_t y, plane, height;
};

void draw_levels(const std::string& name, const RowPlace& at, std::span<Level> row) {
  const int64_t width = std::ssize(row);
  const std::uint64_t key = row_key(at.seed, at.y, at.plane);
  const auto each = [&](auto level_at) {
    for (int64_t x = 0; x < width; ++x) row[x] = static_cast<Level>(level_at(x));
  };
  if (name == "scene" || name == files_dataset) {
    draw_scene_row(at.seed, at.y, at.plane, row);
  } else if (name == "flat") {
    const auto level = (random_at(at.seed, at.plane) & top_level) / 2 + top_level / 4;
    each([&](int64_t) { return level; });
  } else if (name == "ramp") {
    const int64_t steps = std::max<int64_t>(1, width + at.height - 2);
    each([&](int64_t x) { return (x + at.y) * top_level / steps; });
  } else if (name == "squares") {
    const auto is_inside = [](int64_t place) { return place % 128 >= 32 && place % 128 < 96; };
    each([&](int64_t x) {
      const int64_t ground = is_inside(x) && is_inside(at.y) ? top_level / 4 * 3 : top_level / 4;
      // The sum of four uniform numbers is nearly Gaussian. Its standard deviation is 5.4% of the
      // range.
      const std::uint64_t bits = random_at(key, x);
      int64_t noise = -2 * int64_t{65535};
      for (int part = 0; part < 4; ++part)
        noise += static_cast<int64_t>(bits >> (16 * part) & 65535);
      return ground + 24 * noise;
    });
  } else if (name == "extremes") {
    each([&](int64_t x) { return (random_at(key, x) & 1) * top_level; });
  } else if (name == "every_value") {
    // An odd factor permutes the 16-bit numbers.
    each([&](int64_t x) { return ((at.y * width + x + at.plane) * 40503 & 65535) << 8; });
  } else {
    each([&](int64_t x) { return random_at(key, x) & top_level; });
  }
}

// Zeros, denormals, the neighbours of 0 and 1, and values a little outside [0, 1].
constexpr std::array<std::uint32_t, 10> special_bits{0x00000000, 0x80000000, 0x00000001, 0x807fffff,
                                                     0x00800000, 0x3f7fffff, 0x3f800000, 0x3f800001,
                                                     0xbf000000, 0x3fc00000};
// Infinities, the largest finite values, and the first that overflow an int.
constexpr std::array<std::uint32_t, 6> infinity_bits{0x7f800000, 0xff800000, 0x7f7fffff,
                                                     0xff7fffff, 0x4f000000, 0xcf000001};
// Quiet and signalling, of both signs, with payloads.
constexpr std::array<std::uint32_t, 4> nan_bits{0x7fc00000, 0xffc00123, 0x7f800001, 0xffffffff};

template <class T>
T random_denormal(std::uint64_t bits) {
  if constexpr (sizeof(T) == 2) {
    return std::bit_cast<T>(static_cast<std::uint16_t>(bits & 0x83ffU));
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<T>(static_cast<std::uint32_t>(bits) & 0x800fffffU);
  } else {
    return std::bit_cast<T>(bits & 0x800fffffffffffffU);
  }
}

template <class T>
void add_awkward_floats(const std::string& name, std::uint64_t key, std::span<T> values) {
  std::span<const std::uint32_t> choices = special_bits;
  if (name == "infinities") choices = infinity_bits;
  if (name == "nans") choices = nan_bits;
  const bool all_denormal = name == "denormals";
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    const std::uint64_t bits = random_at(~key, i);
    if (all_denormal) {
      values[i] = random_denormal<T>(bits);
    } else if (bits % 4 != 0) {
      values[i] = static_cast<T>(std::bit_cast<float>(choices[(bits >> 8) % choices.size()]));
    }
  }
}

}  // namespace

const std::vector<DatasetInfo>& all_datasets() {
  static const std::vector<DatasetInfo> datasets{
      {"scene", "overlapping discs of many sizes under sensor-like noise"},
      {"noise", "independent uniform values"},
      {"flat", "one value in each plane"},
      {"ramp", "a diagonal gradient over the whole range"},
      {"squares", "a grid of light squares on a dark ground, under Gaussian-like noise"},
      {"photo", "a photograph of a flower"},
      {files_dataset, "the image files that the suite names, and scene for any other input"},
      {"extremes", "only the least and the greatest value"},
      {"every_value", "each 16-bit value once in every 65,536 pixels"},
      {"specials", "signed zeros, denormals, and values at and round 0 and 1", true},
      {"denormals", "denormals alone", true},
      {"infinities", "infinities and huge values among noise", true, Domain::with_infinities},
      {"nans", "NaNs among noise", true, Domain::with_nans},
  };
  return datasets;
}

const DatasetInfo* find_dataset(const std::string& name) {
  for (const DatasetInfo& dataset : all_datasets()) {
    if (dataset.name == name) return &dataset;
  }
  return nullptr;
}

void fill_from_dataset(const std::string& name, std::uint64_t seed, const View& band,
                       int64_t first_row, int64_t height) {
  const DatasetInfo* dataset = find_dataset(name);
  if (dataset == nullptr) throw InputError("there is no dataset named " + name);
  if (name == "photo") return fill_from_photo(seed, band, first_row);

  std::vector<Level> levels(band.width);
  for (int64_t plane = 0; plane < band.planes; ++plane) {
    for (int64_t y = 0; y < band.height; ++y) {
      draw_levels(name, {seed, first_row + y, plane, height}, levels);
      with_any_pixel_type(band.type, [&]<class T>(T) {
        std::transform(levels.begin(), levels.end(), band.row<T>(y, plane),
                       [](Level level) { return pixel_from_level<T>(level); });
      });
      if (!dataset->floats_only || !is_floating(band.type)) continue;
      const std::uint64_t key = row_key(seed, first_row + y, plane);
      const auto count = static_cast<std::size_t>(band.width);
      if (band.type == PixelType::f16) {
        add_awkward_floats(name, key, std::span(band.row<Float16>(y, plane), count));
      } else if (band.type == PixelType::f64) {
        add_awkward_floats(name, key, std::span(band.row<double>(y, plane), count));
      } else {
        add_awkward_floats(name, key,
                           std::span(reinterpret_cast<float*>(band.raw_row(y, plane)),
                                     band.row_bytes() / sizeof(float)));
      }
    }
  }
}

}  // namespace pixbench
