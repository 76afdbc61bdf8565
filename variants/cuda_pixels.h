#pragma once

#include <limits>

#include "variants/cuda_support.h"

namespace pixbench::cuda {

/// An integer pixel is clipped to its type's range, and rounded.
template <class T>
__device__ T to_pixel(float value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(fminf(fmaxf(value + 0.5F, 0), std::numeric_limits<T>::max()));
  } else {
    return value;
  }
}

}  // namespace pixbench::cuda
