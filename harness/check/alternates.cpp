#include "harness/check/alternates.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

namespace pixbench {
namespace {

constexpr int attempts = 3;
constexpr int sampled_pixels = 256;
// Each patch moves a few cache lines between cores, so a small image gets few.
constexpr std::int64_t bytes_per_patch = 64 << 10;
constexpr std::int64_t fewest_patches = 4;
constexpr std::int64_t most_patches = 64;
// Two rows are enough to change a 3x3 median.
constexpr std::int64_t patch_height = 2;
constexpr std::int64_t patch_width = 8;
constexpr std::int64_t largest_middle_patch = 128;

/// The distributions of the standard library differ between its versions, and ranks must agree.
std::int64_t random_below(std::int64_t end, std::mt19937_64& random) {
  return static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(end));
}

/// Returns the least and the greatest finite value among some random pixels.
std::array<double, 2> sampled_range(const ConstView& pixels, std::mt19937_64& random) {
  std::vector<double> values;
  for (int i = 0; i < sampled_pixels; ++i) {
    const Position at{random_below(pixels.width, random), random_below(pixels.height, random),
                      random_below(pixels.planes, random)};
    const double value = with_any_pixel_type(pixels.type, [&]<class T>(T) -> double {
      const T pixel = pixels.at<T>(at.x, at.y, at.plane);
      if constexpr (std::is_same_v<T, Complex64>) {
        return pixel.real();
      } else {
        return pixel;
      }
    });
    if (std::isfinite(value)) values.push_back(value);
  }
  if (values.empty()) return {};
  const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
  return {*least, *greatest};
}

/// Returns two values that differ widely from the ends of the range. Floats get no larger
/// magnitude, which might overflow.
std::array<double, 2> contrasting_values(PixelType type, const PortOptions& options,
                                         const std::array<double, 2>& range) {
  if (options.range) {
    const auto [least, greatest] = *options.range;
    return {(2 * least + greatest) / 3, (least + 2 * greatest) / 3};
  }
  return with_any_pixel_type(type, [&]<class T>(T) -> std::array<double, 2> {
    if constexpr (std::is_integral_v<T>) {
      // These wrap around, and so lie a third of the type's range from the value and each other.
      constexpr std::int64_t third = std::numeric_limits<std::make_unsigned_t<T>>::max() / 3;
      const auto least = static_cast<std::int64_t>(range[0]);
      return {static_cast<double>(static_cast<T>(least + third)),
              static_cast<double>(static_cast<T>(least + 2 * third))};
    } else {
      const double largest = std::abs(range[0]) > range[1] ? range[0] : range[1];
      const double scale = largest == 0 ? 1 : largest;
      return {0.3 * scale, 0.7 * scale};
    }
  });
}

void add_patches(Alternates& alternates, std::size_t input, const Shape& shape, int bands,
                 int attempt, std::mt19937_64& random) {
  const auto add = [&](std::int64_t top, std::int64_t width, std::int64_t height) {
    width = std::max<std::int64_t>(width, 1);
    height = std::max<std::int64_t>(height, 1);
    const auto plane = std::ssize(alternates.patches) % shape.planes;
    alternates.patches.push_back({input,
                                  {random_below(shape.width - width + 1, random),
                                   std::clamp<std::int64_t>(top, 0, shape.height - height), plane},
                                  width,
                                  height});
  };
  const std::int64_t width = std::min(patch_width, shape.width / 4);
  const std::int64_t height = std::min(patch_height, shape.height / 4);
  const std::int64_t count =
      std::clamp(shape.bytes() / bytes_per_patch, fewest_patches, most_patches);
  // Each patch lies in a stripe of its own, so that no large part of the image stays the same.
  for (std::int64_t stripe = 0; stripe < count; ++stripe) {
    add((stripe * shape.height + random_below(shape.height, random)) / count, width, height);
    if (shape.planes > count)
      alternates.patches.back().at.plane = random_below(shape.planes, random);
  }
  for (int band = 1; band < bands; ++band) add(shape.height * band / bands - 1, width, height);
  if (attempt == 0) return;

  // A filter such as a wide median ignores small patches in a flat image.
  const auto side = [&](std::int64_t length) {
    return attempt == 1 ? std::min(length / 4, largest_middle_patch) : length / 2;
  };
  add(random_below(shape.height, random), side(shape.width), side(shape.height));
}

Alternates propose(const AlternateSearch& search, int attempt) {
  std::mt19937_64 random(search.seed * attempts + attempt);
  Alternates alternates{.bound = search.original.bound};
  for (std::size_t input = 0; input < search.plan.inputs.size(); ++input) {
    const Port& port = search.plan.inputs[input];
    const PortOptions& options = search.plan.options_of(port);
    if (options.values.empty())
      add_patches(alternates, input, port.shape, search.bands, attempt, random);
    const ConstView& sample = search.samples[input];
    const std::array<double, 2> values =
        attempt == 0 ? typical_values(sample, options, random)
                     : contrasting_values(sample.type, options, sampled_range(sample, random));
    alternates.values.push_back(values);
    alternates.bound = widened_for(alternates.bound, search.plan.tolerance, values);
  }
  return alternates;
}

/// Returns false as soon as two outputs turn out to be alike, unless `is_last`.
bool compute_outputs(const AlternateSearch& search, bool is_last, KnownInputs& known) {
  std::mt19937_64 random(search.seed);
  Alternates& alternates = known.alternates;
  for (int newer = 1; newer < known_input_count; ++newer) {
    const std::shared_ptr outputs = ExpectedOutputs::like(search.original.outputs);
    search.compute(alternates, newer, *outputs);
    known.expected.at(newer) = outputs;
    for (int older = 0; older < newer; ++older) {
      auto& pixels = alternates.differences.at(known_input_count - newer - older);
      pixels = outputs->differences_from(*known.expected.at(older), alternates.bound, random);
      if (!search.in_any_band(!pixels.empty()) && !is_last) return false;
    }
  }
  return true;
}

}  // namespace

std::array<double, 2> typical_values(const ConstView& pixels, const PortOptions& options,
                                     std::mt19937_64& random) {
  const std::array<double, 2> range = sampled_range(pixels, random);
  return range[0] != range[1] ? range : contrasting_values(pixels.type, options, range);
}

Bound widened_for(Bound bound, const Tolerance& tolerance, const std::array<double, 2>& values) {
  const double largest = std::max(std::abs(values[0]), std::abs(values[1]));
  bound.error = std::max(bound.error, tolerance.absolute + tolerance.input_share * largest);
  return bound;
}

KnownInputs map_known_inputs(Alternates alternates, const Plan& plan,
                             const std::function<Descriptor(int input)>& open) {
  KnownInputs known{std::move(alternates)};
  for (int input = 0; input < known_input_count; ++input) {
    known.expected.at(input) =
        std::make_shared<ExpectedOutputs>(shapes_of(plan.outputs), known.expected[0], open(input));
  }
  return known;
}

KnownInputs find_alternates(const AlternateSearch& search) {
  for (int attempt = 0;; ++attempt) {
    KnownInputs known{propose(search, attempt), {search.original.outputs}};
    if (compute_outputs(search, attempt + 1 == attempts, known)) return known;
  }
}

}  // namespace pixbench
