#include "harness/check/compare.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include <fmt/format.h>

namespace pixbench {
namespace {

using std::int64_t;

constexpr double infinity = std::numeric_limits<double>::infinity();
// So many adjacent pixels, each so many times its allowance off, are a wrong tile and no outliers.
constexpr int64_t longest_gross_run = 16;
constexpr double gross_factor = 32;

template <class T>
using Bytes = std::array<std::uint8_t, sizeof(T)>;

template <class T>
bool same_bits(T a, T b) {
  return std::bit_cast<Bytes<T>>(a) == std::bit_cast<Bytes<T>>(b);
}

/// Subtracts in the unsigned type, in which the difference cannot overflow.
template <class T>
std::make_unsigned_t<T> whole_distance(T a, T b) {
  using Unsigned = std::make_unsigned_t<T>;
  return static_cast<Unsigned>(static_cast<Unsigned>(std::max(a, b)) -
                               static_cast<Unsigned>(std::min(a, b)));
}

/// Returns the error between two pixels, or infinity if no tolerance could make them agree.
template <class T>
double distance(T a, T b, bool bitwise) {
  if constexpr (std::is_same_v<T, Complex64>) {
    return std::max(distance(a.real(), b.real(), bitwise), distance(a.imag(), b.imag(), bitwise));
  } else if constexpr (std::is_integral_v<T>) {
    return std::abs(static_cast<double>(a) - static_cast<double>(b));
  } else {
    if (bitwise) return same_bits(a, b) ? 0 : infinity;
    const double first = a;
    const double second = b;
    if (std::isnan(first) || std::isnan(second))
      return std::isnan(first) && std::isnan(second) ? 0 : infinity;
    return first == second ? 0 : std::abs(first - second);
  }
}

template <class T>
double allowance_for(T expected, const Bound& bound) {
  if (bound.relative == 0) return bound.error;
  const double magnitude = distance(expected, T{}, false);
  return magnitude == infinity ? bound.error : bound.error + bound.relative * magnitude;
}

/// Returns the value that marks an output pixel as unwritten (its poison). The two possible values
/// are far apart, so at least one is far from any expected value.
template <class T>
T poison_for(T expected, const Bound& bound) {
  const auto filled = [](std::uint8_t byte) {
    Bytes<T> bytes{};
    bytes.fill(byte);
    return std::bit_cast<T>(bytes);
  };
  const T usual = filled(0xf7);
  // An outlier must seldom look like poison, so these bounds take the further value.
  if (bound.relative > 0 || bound.outliers > 0) {
    const T other = filled(0x6d);
    return distance(usual, expected, false) >= distance(other, expected, false) ? usual : other;
  }
  if constexpr (std::is_integral_v<T>) {
    // Compute in the pixel's own width, so that the loop over a row vectorises.
    using Unsigned = std::make_unsigned_t<T>;
    const auto allowed =
        static_cast<Unsigned>(std::min<double>(bound.error, std::numeric_limits<Unsigned>::max()));
    return whole_distance(usual, expected) > allowed ? usual : filled(0x6d);
  } else {
    return distance(usual, expected, bound.bitwise) > bound.error ? usual : filled(0x6d);
  }
}

template <class T>
std::string pixel_text(T value) {
  if constexpr (std::is_same_v<T, Complex64>) {
    return fmt::format("({}, {})", pixel_text(value.real()), pixel_text(value.imag()));
  } else if constexpr (std::is_same_v<T, Float16>) {
    return pixel_text<float>(value);
  } else {
    if constexpr (std::is_same_v<T, float>) {
      if (std::isnan(value))
        return fmt::format("NaN {:#010x}", std::bit_cast<std::uint32_t>(value));
    }
    return fmt::format("{}", value);
  }
}

template <class T>
void record_wrong(PixelComparison& result, const Position& at, T actual, T expected,
                  const Bound& bound) {
  const bool unwritten = same_bits(actual, poison_for(expected, bound));
  if (result.wrong++ == 0) {
    result.first = result.least = result.greatest = at;
    result.first_expected = pixel_text(expected);
    result.first_actual = pixel_text(actual);
    result.first_unwritten = unwritten;
    result.first_allowance = allowance_for(expected, bound);
  }
  if (bound.outliers > 0) {
    if (at.plane != result.greatest.plane) result.in_column.clear();
    if (at.x >= std::ssize(result.in_column)) result.in_column.resize(at.x + 1);
    result.most_in_a_column = std::max(result.most_in_a_column, ++result.in_column[at.x]);
  }
  result.unwritten += unwritten ? 1 : 0;
  result.least = {std::min(result.least.x, at.x), std::min(result.least.y, at.y),
                  result.least.plane};
  result.greatest = {std::max(result.greatest.x, at.x), std::max(result.greatest.y, at.y),
                     at.plane};
}

/// Returns true only if no two values are further apart than `limit`. It has no branch, so that the
/// loop vectorises, and leaves every NaN to the exact comparison.
template <class T>
bool all_within(const T* a, const T* b, int64_t count, double limit) {
  if constexpr (std::is_same_v<T, Complex64>) {
    return all_within(reinterpret_cast<const float*>(a), reinterpret_cast<const float*>(b),
                      2 * count, limit);
  } else if constexpr (std::is_integral_v<T>) {
    std::make_unsigned_t<T> furthest = 0;
    for (int64_t i = 0; i < count; ++i) furthest = std::max(furthest, whole_distance(a[i], b[i]));
    return furthest <= limit;
  } else {
    using Real = decltype(a[0] - b[0]);
    const auto allowed =
        static_cast<Real>(std::min<double>(limit, std::numeric_limits<Real>::max()));
    int further = 0;
    for (int64_t i = 0; i < count; ++i)
      further |=
          static_cast<int>(a[i] != b[i]) & static_cast<int>(!(std::abs(a[i] - b[i]) <= allowed));
    return further == 0;
  }
}

/// Calls `visit(T{}, y, plane)` for each row.
template <class Visit>
void for_each_row(const ConstView& pixels, Visit visit) {
  with_any_pixel_type(pixels.type, [&](auto pixel) {
    for (int64_t plane = 0; plane < pixels.planes; ++plane) {
      for (int64_t y = 0; y < pixels.height; ++y) visit(pixel, y, plane);
    }
  });
}

}  // namespace

void poison(const View& output, const ConstView& expected, const Bound& bound) {
  for_each_row(expected, [&]<class T>(T, int64_t y, int64_t plane) {
    const T* row = expected.row<T>(y, plane);
    std::transform(row, row + expected.width, output.row<T>(y, plane),
                   [bound](T value) { return poison_for(value, bound); });
  });
}

void compare_part(PixelComparison& result, const ConstView& actual, const ConstView& expected,
                  const Position& origin, const Bound& bound) {
  for_each_row(expected, [&]<class T>(T, int64_t y, int64_t plane) {
    if (std::memcmp(actual.raw_row(y, plane), expected.raw_row(y, plane), expected.row_bytes()) ==
        0)
      return;
    const T* got = actual.row<T>(y, plane);
    const T* wanted = expected.row<T>(y, plane);
    // A row that stays within the bound and the largest error so far changes nothing. The margin
    // covers the rounding of a difference in f32.
    const double margin = std::is_integral_v<T> ? 1 : 1 + 1e-6;
    if (!bound.bitwise &&
        all_within(got, wanted, expected.width, std::min(result.max_error, bound.error / margin)))
      return;
    const int64_t wrong_before = result.wrong;
    int64_t run = 0;
    for (int64_t x = 0; x < expected.width; ++x) {
      const double error = distance(got[x], wanted[x], bound.bitwise);
      if (error != infinity) result.max_error = std::max(result.max_error, error);
      if (error <= bound.error || error <= allowance_for(wanted[x], bound)) {
        run = 0;
        continue;
      }
      record_wrong(result, {origin.x + x, origin.y + y, origin.plane + plane}, got[x], wanted[x],
                   bound);
      run = error > gross_factor * allowance_for(wanted[x], bound) ? run + 1 : 0;
      result.has_gross_error |= run >= longest_gross_run ||
                                (error == infinity && distance(wanted[x], T{}, false) != infinity);
    }
    result.most_in_a_row = std::max(result.most_in_a_row, result.wrong - wrong_before);
  });
}

void excuse_outliers(PixelComparison& found, const Shape& shape, const Bound& bound) {
  if (bound.outliers == 0) return;
  // A small image may have as many as one of this size, but no more than a 32nd of its pixels.
  constexpr double fewest_pixels_counted = 256 * 256;
  const auto pixels = static_cast<double>(shape.pixels());
  const double allowed =
      std::max(bound.outliers * pixels,
               std::min(std::ceil(bound.outliers * fewest_pixels_counted), pixels / 32));
  // A fault at a border or at the end of a loop spoils whole rows or columns, however few.
  const auto fills_line = [&](int64_t count, int64_t length) {
    return count > 8 && static_cast<double>(count) >
                            std::max(0.5, 4 * bound.outliers) * static_cast<double>(length);
  };
  // One 8-bit outlier in 256 has the poison's value by chance.
  const int64_t by_chance = pixel_bytes(shape.type) == 1 ? found.wrong / 16 : 0;
  if (static_cast<double>(found.wrong) > allowed || found.unwritten > by_chance ||
      found.has_gross_error || fills_line(found.most_in_a_row, shape.width) ||
      fills_line(found.most_in_a_column, shape.height))
    return;
  found.outliers = std::exchange(found.wrong, 0);
  found.unwritten = 0;
}

PixelComparison compare(const ConstView& actual, const ConstView& expected, const Bound& bound) {
  PixelComparison result;
  compare_part(result, actual, expected, {}, bound);
  return result;
}

std::string describe_wrong_pixels(const Port& port, const PixelComparison& found,
                                  const Bound& bound) {
  const auto range = [](const char* axis, int64_t least, int64_t greatest) {
    return least == greatest ? fmt::format("{} {}", axis, least)
                             : fmt::format("{} {} to {}", axis, least, greatest);
  };
  const bool planar = port.shape.planes > 1;
  std::string text = fmt::format(
      "{} of {} pixels of '{}' {}, at {}, {}{}", found.wrong, port.shape.pixels(), port.name,
      found.wrong == 1 ? "differs" : "differ", range("x", found.least.x, found.greatest.x),
      range("y", found.least.y, found.greatest.y),
      planar ? ", " + range("plane", found.least.plane, found.greatest.plane) : "");
  if (found.unwritten > 0) {
    text += fmt::format("; {} of them {} never written", found.unwritten,
                        found.unwritten == 1 ? "was" : "were");
  }
  text += fmt::format("\nfirst at ({}, {}{}): expected {}, actual {}", found.first.x, found.first.y,
                      planar ? fmt::format(", plane {}", found.first.plane) : "",
                      found.first_expected, found.first_actual);
  if (found.first_unwritten) return text + " (the poison it held before the run)";
  if (bound.bitwise) return text + " (bits must match)";
  return text +
         fmt::format(
             " (tolerance {:g}{})", found.first_allowance,
             bound.outliers == 0
                 ? ""
                 : fmt::format(", beyond which {:g}% of the pixels may be if they are scattered",
                               100 * bound.outliers));
}

Image absolute_difference(const ConstView& actual, const ConstView& expected, const Bound& bound) {
  Image difference(expected.shape().as(PixelType::f32));
  for_each_row(expected, [&]<class T>(T, int64_t y, int64_t plane) {
    for (int64_t x = 0; x < expected.width; ++x) {
      const double error =
          distance(actual.at<T>(x, y, plane), expected.at<T>(x, y, plane), bound.bitwise);
      difference.view().at<float>(x, y, plane) =
          static_cast<float>(std::min<double>(error, std::numeric_limits<float>::max()));
    }
  });
  return difference;
}

double magnitude_at(const void* pixel, PixelType type) {
  return with_any_pixel_type(
      type, [&]<class T>(T) { return distance(*static_cast<const T*>(pixel), T{}, false); });
}

double largest_finite_magnitude(const ConstView& pixels) {
  double largest = 0;
  for_each_row(pixels, [&]<class T>(T, int64_t y, int64_t plane) {
    for (const T value : std::span(pixels.row<T>(y, plane), pixels.width)) {
      const double magnitude = distance(value, T{}, false);
      if (magnitude != infinity) largest = std::max(largest, magnitude);
    }
  });
  return largest;
}

}  // namespace pixbench
