// Registers real GPUs as the `cuda` device.

#include "harness/backends/cuda/cuda_device.h"

namespace pixbench::cuda {
namespace {

const Registration library =
    register_library("cuda", std::to_string(CUDART_VERSION / 1000) + "." +
                                 std::to_string(CUDART_VERSION % 1000 / 10));

const Registration registration = register_device_kind(
    "cuda", {find_gpus, [](int index) { return std::make_unique<CudaDevice>(index); }});

}  // namespace
}  // namespace pixbench::cuda
