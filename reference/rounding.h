#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

namespace pixbench::reference {

/// An integer pixel is clipped to its type's range, and then rounded.
template <class T>
T to_pixel(double value) {
  if constexpr (std::is_integral_v<T>)
    value = std::floor(std::clamp<double>(value, 0, std::numeric_limits<T>::max()) + 0.5);
  return static_cast<T>(value);
}

}  // namespace pixbench::reference
