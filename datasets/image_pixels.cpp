#include "datasets/image_pixels.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pixbench {
namespace {

using std::int64_t;

int64_t mirrored(int64_t index, int64_t length) {
  if (index < length) return index;
  const int64_t phase = index % (2 * length);
  return phase < length ? phase : 2 * length - 1 - phase;
}

bool takes_luma(const ImageFile& file, int64_t planes) {
  return file.rgb && file.shape.planes == 3 && planes == 1;
}

template <class T>
T luma(T red, T green, T blue) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>((299 * red + 587 * green + 114 * blue + 500) / 1000);
  } else {
    // Each product is exact in f64, so fusing cannot change the result.
    return static_cast<T>((299.0 * red + 587.0 * green + 114.0 * blue) / 1000);
  }
}

/// When the types differ, black maps to 0 and white to the integer type's maximum, or to 1 for
/// floats.
template <class To, class From>
To convert(From value, int full_scale) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<To, Complex64>) {
    return {convert<float>(value, full_scale), 0};
  } else if constexpr (std::is_same_v<To, Float16>) {
    return Float16(convert<float>(value, full_scale));
  } else if constexpr (std::is_floating_point_v<To>) {
    return static_cast<To>(value) / (std::is_integral_v<From> ? static_cast<To>(full_scale) : 1);
  } else if constexpr (std::is_integral_v<From>) {
    return static_cast<To>((int64_t{value} * std::numeric_limits<To>::max() + full_scale / 2) /
                           full_scale);
  } else {
    const double share = value > 0 ? std::min<double>(value, 1) : 0;
    return static_cast<To>(std::llround(share * std::numeric_limits<To>::max()));
  }
}

std::string describe_values(const ImageFile& file, PixelType to) {
  const PixelType from = file.shape.type;
  const int64_t white = with_any_pixel_type(to, []<class T>(T) -> int64_t {
    if constexpr (std::is_integral_v<T>) return std::numeric_limits<T>::max();
    return 1;
  });
  const int64_t file_white = is_floating(from) ? 1 : file.full_scale;
  if (from == to)
    return white == file_white ? "" : fmt::format("values kept, with white at {}", file_white);
  std::string rule = "n";
  if (white != 1 && white % file_white == 0) {
    rule += fmt::format(" x {}", white / file_white);
  } else if (file_white != 1) {
    rule += white == 1 ? fmt::format(" / {}", file_white)
                       : fmt::format(" x {} / {}", white, file_white);
  }
  return fmt::format("{} to {} as {}", type_name(from), type_name(to), rule) +
         (is_floating(from) && !is_floating(to) ? " after clamping to [0, 1]" : "");
}

}  // namespace

void fill_from_image(const ImageFile& file, const View& band, int64_t first_row) {
  const std::shared_ptr<const Image> pixels = file.pixels();
  const ConstView source = pixels->view();
  const bool as_luma = takes_luma(file, band.planes);
  with_sample_type(source.type, [&]<class From>(From) {
    with_any_pixel_type(band.type, [&]<class To>(To) {
      for (int64_t plane = 0; plane < band.planes; ++plane) {
        for (int64_t y = 0; y < band.height; ++y) {
          const int64_t j = mirrored(first_row + y, source.height);
          const int64_t own_plane = plane % source.planes;
          for (int64_t x = 0; x < band.width; ++x) {
            const auto in = [&, i = mirrored(x, source.width)](int64_t c) {
              return source.at<From>(i, j, c);
            };
            band.at<To>(x, y, plane) =
                convert<To>(as_luma ? luma(in(0), in(1), in(2)) : in(own_plane), file.full_scale);
          }
        }
      }
    });
  });
}

std::string describe_conversion(const ImageFile& file, const Shape& shape) {
  const Shape& own = file.shape;
  std::vector<std::string> steps = file.decoding;
  if (takes_luma(file, shape.planes)) {
    steps.emplace_back("RGB to luma");
  } else if (own.planes != shape.planes) {
    steps.push_back(own.planes < shape.planes
                        ? fmt::format("repeated to {} planes", shape.planes)
                        : fmt::format("first {} of {} planes", shape.planes, own.planes));
  }
  if (std::string values = describe_values(file, shape.type); !values.empty())
    steps.push_back(values);
  if (own.width != shape.width || own.height != shape.height) {
    const bool fits = shape.width <= own.width && shape.height <= own.height;
    steps.push_back(
        fmt::format("{} to {}x{}", fits ? "cropped" : "mirrored out", shape.width, shape.height));
  }
  return fmt::format("{}", fmt::join(steps, ", "));
}

}  // namespace pixbench
