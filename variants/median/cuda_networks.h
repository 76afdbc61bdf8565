#pragma once

// Instantiates the compiled networks for any type that has `min` and `max` on the device.

#include "variants/cuda_support.h"
#include "variants/median/networks/compiled.h"

namespace pixbench::cuda {

template <class V>
__device__ __forceinline__ V lesser(V a, V b, V /*greater*/ = {}) {
  return min(a, b);
}

template <class V>
__device__ __forceinline__ V greater(V a, V b, V /*lesser*/ = {}) {
  return max(a, b);
}

#define PIXBENCH_NETWORK __device__ __forceinline__
#include "median_networks.inc"

}  // namespace pixbench::cuda
