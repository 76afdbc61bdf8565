// Stands in for CUDA's header of this name, so that the host compiler builds kernels unchanged.
// docs/emulator.md lists the part of CUDA that it has.

#pragma once

#include <pixbench_emulator/device_functions.h>
#include <pixbench_emulator/keywords.h>
#include <pixbench_emulator/runtime_api.h>
#include <pixbench_emulator/synchronisation.h>
#include <pixbench_emulator/vector_types.h>

#ifndef PIXBENCH_CUDA_DEVICE
#define PIXBENCH_CUDA_DEVICE "cuda-emulated"
#endif

namespace pixbench::cuda {

template <class T>
T* shared_memory() {
  return static_cast<T*>(emulator::block_shared_memory());
}

}  // namespace pixbench::cuda
