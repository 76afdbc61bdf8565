#include "harness/check/input_content.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "datasets/recipes.h"

namespace pixbench {
namespace {

/// Sets each pixel to `value_of(index)`, where the index counts row by row and plane by plane.
void fill_by_index(const View& view, auto value_of) {
  const std::int64_t size = pixel_bytes(view.type);
  std::int64_t index = 0;
  for (std::int64_t plane = 0; plane < view.planes; ++plane) {
    for (std::int64_t y = 0; y < view.height; ++y) {
      for (std::int64_t x = 0; x < view.width; ++x)
        write_pixel(view.type, value_of(index++), view.raw_row(y, plane) + x * size);
    }
  }
}

}  // namespace

void write_pixel(PixelType type, double value, void* to) {
  with_any_pixel_type(type, [&]<class T>(T pixel) {
    if constexpr (std::is_same_v<T, Complex64>) {
      pixel = {static_cast<float>(value), static_cast<float>(value)};
    } else {
      pixel = static_cast<T>(value);
    }
    std::memcpy(to, &pixel, sizeof pixel);
  });
}

void fill_input(const Case& the_case, std::size_t input, std::uint64_t seed, const View& view,
                std::int64_t first_row) {
  const PortOptions& options = the_case.plan.options_of(the_case.plan.inputs[input]);
  if (!options.values.empty())
    return fill_by_index(view, [&](std::int64_t index) { return options.values.at(index); });
  if (the_case.image) return fill_from_image(*the_case.image, view, 0);
  if (the_case.dataset == files_dataset && !options.file.empty())
    return fill_from_image(load_image_file(options.file), view, first_row);

  const std::int64_t height =
      the_case.ranks && the_case.plan.reach ? the_case.shape.height : view.height;
  if (!options.range)
    return fill_from_dataset(the_case.dataset, seed + input, view, first_row, height);
  Image shares(view.shape().as(PixelType::f32));
  fill_from_dataset(the_case.dataset, seed + input, shares.view(), first_row, height);
  const auto* share = shares.view().row<float>(0);
  const double least = (*options.range)[0];
  const double greatest = (*options.range)[1];
  fill_by_index(view, [&](std::int64_t index) {
    // The operation is fused explicitly, so that every compiler rounds it alike.
    const double value =
        std::fma(std::fmin(std::fmax(share[index], 0), 1), greatest - least, least);
    return is_floating(view.type) ? value : std::round(value);
  });
}

}  // namespace pixbench
