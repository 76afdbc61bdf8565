#pragma once

#include <cmath>
#include <cstdint>
#include <limits>

namespace pixbench {

/// An IEEE 754 binary16 pixel. It has no arithmetic of its own, but converts to float exactly.
struct Float16 {
  std::uint16_t bits = 0;

  Float16() = default;

  /// Rounds to the nearest value, and to the even one of two that are as near.
  explicit Float16(double value) : bits(std::signbit(value) ? sign_bit : 0) {
    const double magnitude = std::abs(value);
    if (std::isnan(value)) {
      bits |= infinity_bits | 0x200;
    } else if (magnitude >= 65520) {
      bits |= infinity_bits;
    } else {
      // Subnormal numbers have the exponent of the least normal one. A significand that rounds up
      // to 2048 carries into the exponent.
      const int exponent = magnitude < 0x1p-14 ? -14 : std::ilogb(magnitude);
      const auto significand = static_cast<int>(std::rint(std::ldexp(magnitude, 10 - exponent)));
      bits |= static_cast<std::uint16_t>(((exponent + 14) << 10) + significand);
    }
  }

  // NOLINTNEXTLINE(google-explicit-constructor): as harmless as float to double.
  operator float() const {
    const int exponent = (bits & infinity_bits) >> 10;
    const int fraction = bits & 0x3ff;
    float magnitude = static_cast<float>(exponent == 0 ? 2 * fraction : 0x400 + fraction) *
                      static_cast<float>(1U << exponent) * 0x1p-25F;
    if (exponent == 31) {
      magnitude = fraction == 0 ? std::numeric_limits<float>::infinity()
                                : std::numeric_limits<float>::quiet_NaN();
    }
    return (bits & sign_bit) != 0 ? -magnitude : magnitude;
  }

 private:
  static constexpr std::uint16_t sign_bit = 0x8000;
  static constexpr std::uint16_t infinity_bits = 0x7c00;
};

}  // namespace pixbench
