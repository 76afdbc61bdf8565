#pragma once

#include <memory>
#include <vector>

#include <pixbench/cuda.h>

#include "harness/devices/device.h"

namespace pixbench::cuda {

/// Throws `Unavailable`, with the cause, if there is no driver or no card.
std::vector<DeviceInfo> find_cards();

/// A card mirrors each buffer whole, with its padding, markers and poison. So a check on it sees
/// the same strides, odd addresses and stray writes as on the host.
class CudaDevice : public Accelerator {
 public:
  explicit CudaDevice(int index);

  [[nodiscard]] void* stream() const override { return stream_.get(); }
  Outcome bind(Images inputs, Images outputs) override;
  Samples sample(const Kernel& kernel, const SampleOrder& order) override;
  double run(const Kernel& kernel) override;
  [[nodiscard]] std::vector<Kernel> floor_kernels(const Shapes& shapes) const override;
  Roof measure_roof() override;

 private:
  struct Mirror {
    const GuardedImage* image;
    std::shared_ptr<std::byte> memory;
  };
  using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, cudaError_t (*)(cudaEvent_t)>;

  void copy(const std::vector<Mirror>& mirrors, cudaMemcpyKind direction) const;
  /// The time between two events round whatever `enqueue` puts on the stream.
  double between_events(
      const std::function<void()>& enqueue, const std::function<void()>& once_enqueued = [] {});
  double time_one_run(const Kernel& kernel, CacheState cache);
  void flush_l2();
  double time_transfer(const std::vector<Mirror>& mirrors, cudaMemcpyKind direction);

  int index_;
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, cudaError_t (*)(cudaStream_t)> stream_{
      nullptr, cudaStreamDestroy};
  Event start_{nullptr, cudaEventDestroy};
  Event stop_{nullptr, cudaEventDestroy};
  std::vector<Mirror> input_mirrors_;
  std::vector<Mirror> output_mirrors_;
  std::vector<ConstView> inputs_;
  std::vector<View> outputs_;
  std::shared_ptr<uint4> flush_buffer_;
  std::shared_ptr<void> gate_flags_;
  bool gate_works_ = true;
  std::optional<std::pair<double, double>> transfers_s_;
};

}  // namespace pixbench::cuda
