#pragma once

// Only a declaration, so that clang-tidy can read the file that calls CUB. CUB is not emulated.

#include <cuda_runtime.h>

#define CUB_MAJOR_VERSION 0
#define CUB_MINOR_VERSION 0
#define CUB_SUBMINOR_VERSION 0

namespace cub {

struct DeviceHistogram {
  template <class... Arguments>
  static cudaError_t HistogramEven(Arguments&&...);
};

}  // namespace cub
