#pragma once

// Helpers for writing a CUDA variant. The same source compiles with nvcc and with pixbench's CUDA
// emulator, which runs kernels on the CPU.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <stdexcept>
#include <string>
#include <vector>

#include <cuda_runtime.h>

#include <pixbench/variant.h>

#ifndef PIXBENCH_CUDA_DEVICE
#define PIXBENCH_CUDA_DEVICE "cuda"
#endif

namespace pixbench::cuda {

inline void check(cudaError_t status, const char* what) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string(what) + ": " + cudaGetErrorString(status));
}

inline cudaStream_t stream_of(const Context& context) {
  return static_cast<cudaStream_t>(context.stream());
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device), "asking for the current GPU");
  check(cudaDeviceGetAttribute(&value, attribute, device), "asking about the GPU");
  return value;
}

/// Allocates device memory for `count` elements. If the GPU has too little free memory, this throws
/// `Unavailable` with the needed and the free amounts.
template <class T>
std::shared_ptr<T> allocate(std::int64_t count) {
  const std::size_t bytes = static_cast<std::size_t>(count) * sizeof(T);
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for the free memory");
    throw Unavailable("it needs another " + std::to_string((bytes + 999'999) / 1'000'000) +
                      " MB on the GPU, and " + std::to_string(free / 1'000'000) + " MB are free");
  }
  check(status, "allocating device memory");
  return {static_cast<T*>(memory), [](T* address) { cudaFree(address); }};
}

template <class T>
std::shared_ptr<T> upload(const std::vector<T>& values, const Context& context) {
  std::shared_ptr<T> memory = allocate<T>(static_cast<std::int64_t>(values.size()));
  check(cudaMemcpyAsync(memory.get(), values.data(), values.size() * sizeof(T),
                        cudaMemcpyHostToDevice, stream_of(context)),
        "uploading a table");
  check(cudaStreamSynchronize(stream_of(context)), "uploading a table");
  return memory;
}

/// Registers a variant as `ALGORITHM/cuda/NAME`. Its `Kernel` receives views of device memory, and
/// should only enqueue work on the context's stream.
template <class Params>
Registration register_variant(const Suite<Params>& suite, Variant<Params> variant) {
  variant.name = PIXBENCH_CUDA_DEVICE "/" + variant.name;
  variant.device = PIXBENCH_CUDA_DEVICE;
  return pixbench::register_variant(suite, variant);
}

struct Launch {
  /// The number of blocks. The grid is one-dimensional, because only its x extent may exceed
  /// 65,535.
  std::int64_t blocks = 1;
  dim3 threads;
  /// The size of each block's dynamic shared memory, which `shared_memory` returns.
  std::size_t shared_bytes = 0;
};

template <class... Parameters, class... Arguments>
void launch(const Context& context, const Launch& shape, void (*kernel)(Parameters...),
            const Arguments&... arguments) {
  if (shape.blocks > INT32_MAX) throw Unavailable("it needs more than 2^31 blocks");
  cudaLaunchConfig_t config{};
  config.gridDim = dim3(static_cast<unsigned>(shape.blocks));
  config.blockDim = shape.threads;
  config.dynamicSmemBytes = shape.shared_bytes;
  config.stream = stream_of(context);
  check(cudaLaunchKernelEx(&config, kernel, arguments...), "launching a kernel");
}

#if defined(__CUDACC__)
/// Returns the block's dynamic shared memory. The emulator guards this memory and fills it with
/// poison values, to expose overruns and uninitialised reads. It cannot do that for `__shared__`
/// arrays.
template <class T>
__device__ T* shared_memory() {
  extern __shared__ __align__(16) unsigned char dynamic_shared_memory[];
  return reinterpret_cast<T*>(dynamic_shared_memory);
}
#endif

}  // namespace pixbench::cuda
