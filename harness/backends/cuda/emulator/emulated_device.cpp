// The `cuda-emulated` device: the harness's own CUDA code, on the emulator.

#include "harness/backends/cuda/cuda_device.h"

namespace pixbench::cuda {
namespace {

/// Alternates the thread order between runs. A check runs each case twice, so it tests both orders.
class EmulatedDevice : public CudaDevice {
 public:
  using CudaDevice::CudaDevice;

  double time_calls(const Kernel& kernel, std::int64_t calls) override {
    emulator::set_order(runs_++ % 2 == 0 ? emulator::Order::forwards : emulator::Order::backwards);
    emulator::allow_launches_only_on(static_cast<cudaStream_t>(stream()));
    const double seconds = CudaDevice::time_calls(kernel, calls);
    emulator::allow_launches_only_on(nullptr);
    return seconds;
  }

 private:
  int runs_ = 0;
};

const Registration registration =
    register_device_kind(PIXBENCH_CUDA_DEVICE,
                         {.find = find_gpus,
                          .open = [](int index) { return std::make_unique<EmulatedDevice>(index); },
                          .timed = false});

}  // namespace
}  // namespace pixbench::cuda
