// The `cuda-emulated` device: the harness's own CUDA code, on the emulator.

#include "harness/devices/cuda_device.h"

namespace pixbench::cuda {
namespace {

/// A check runs each case twice, and so once in each order.
class EmulatedDevice : public CudaDevice {
 public:
  using CudaDevice::CudaDevice;

  double run(const Kernel& kernel) override {
    emulator::set_order(runs_++ % 2 == 0 ? emulator::Order::forwards : emulator::Order::backwards);
    return CudaDevice::run(kernel);
  }

 private:
  int runs_ = 0;
};

const Registration registration =
    register_device_kind(PIXBENCH_CUDA_DEVICE,
                         {.find = find_cards,
                          .open = [](int index) { return std::make_unique<EmulatedDevice>(index); },
                          .timed = false});

}  // namespace
}  // namespace pixbench::cuda
