// The `cuda-emulated` device: the harness's own CUDA code, on the emulator.

#include <filesystem>

#include "harness/backends/cuda/cuda_device.h"
#include "harness/backends/cuda/emulator/emulated_gpu.h"
#include "harness/backends/cuda/emulator/scheduler.h"

namespace pixbench::cuda {
namespace {

constexpr int checking_multiprocessors = 3;
// This is the number in an A100.
constexpr int counting_multiprocessors = 108;

/// Alternates the thread order between runs. A check runs each case twice, so it tests both orders.
class EmulatedDevice : public CudaDevice {
 public:
  explicit EmulatedDevice(int index) : CudaDevice(index) {
    emulator::set_multiprocessors(checking_multiprocessors);
    emulator::allow_launches_only_on(nullptr);
    emulator::count_into(nullptr);
  }

  void count_traffic() override {
#if defined(__clang__)
    throw Unavailable("counting needs GCC's instrumentation, and Clang built this worker");
#endif
    emulator::set_multiprocessors(counting_multiprocessors);
    traffic_.emplace();
  }

  [[nodiscard]] std::optional<Traffic> last_traffic() const override { return traffic_; }

  double time_calls(const Kernel& kernel, std::int64_t calls) override {
    emulator::set_order(runs_++ % 2 == 0 ? emulator::Order::forwards : emulator::Order::backwards);
    emulator::allow_launches_only_on(static_cast<cudaStream_t>(stream()));
    if (traffic_)
      emulator::count_into(
          &traffic_.emplace(Traffic{std::filesystem::read_symlink("/proc/self/exe")}));
    const double seconds = CudaDevice::time_calls(kernel, calls);
    emulator::count_into(nullptr);
    emulator::allow_launches_only_on(nullptr);
    return seconds;
  }

 private:
  int runs_ = 0;
  std::optional<Traffic> traffic_;
};

const Registration registration =
    register_device_kind(PIXBENCH_CUDA_DEVICE,
                         {.find = find_gpus,
                          .open = [](int index) { return std::make_unique<EmulatedDevice>(index); },
                          .timed = false});

}  // namespace
}  // namespace pixbench::cuda
