#pragma once

// Stands in for CUDA's header of this name, so that the host compiler builds kernels unchanged.
// It holds the part of CUDA that pixbench uses.

#include "harness/backends/cuda/emulator/device_functions.h"
#include "harness/backends/cuda/emulator/runtime_api.h"

#ifndef PIXBENCH_CUDA_DEVICE
#define PIXBENCH_CUDA_DEVICE "cuda-emulated"
#endif

namespace pixbench::cuda {

template <class T>
T* shared_memory() {
  return static_cast<T*>(emulator::block_shared_memory());
}

}  // namespace pixbench::cuda
