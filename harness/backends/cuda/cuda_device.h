#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <pixbench/cuda.h>

#include "harness/worker/device.h"

namespace pixbench::cuda {

/// Throws `Unavailable`, with the cause, if there is no driver or no GPU.
std::vector<DeviceInfo> find_gpus();

/// The GPU holds a full copy of each buffer, including its padding, markers and poison. A check
/// therefore sees the same strides, unaligned addresses and stray writes as on the host.
class CudaDevice : public Accelerator {
 public:
  explicit CudaDevice(int index);

  [[nodiscard]] void* stream() const override { return stream_.get(); }
  Outcome bind(Images inputs, Images outputs) override;
  double time_calls(const Kernel& kernel, std::int64_t calls) override;
  std::optional<double> time_sample(const Kernel& kernel, std::int64_t calls) override;
  void flush_caches() override;
  void upload_inputs() override { copy(input_mirrors_, cudaMemcpyHostToDevice); }
  void upload_outputs() override;
  void download_outputs() override { copy(output_mirrors_, cudaMemcpyDeviceToHost); }
  void upload_input_pieces(Pieces pieces) override;
  void upload_output_pieces(Pieces pieces) override;
  void download_output_pieces(Pieces pieces) override;
  bool inputs_differ() override;
  std::optional<DeviceState> finish_block() override;
  [[nodiscard]] std::vector<Kernel> floor_kernels(const Shapes& shapes) const override;
  Roof measure_roof() override;

 private:
  struct Mirror {
    const GuardedImage* image;
    std::shared_ptr<std::byte> memory;

    /// These take an offset in the image's file.
    [[nodiscard]] std::byte* on_gpu(std::int64_t byte) const { return memory.get() + byte; }
    [[nodiscard]] std::byte* on_host(std::int64_t byte) const {
      return image->view().raw_row(0) - image->placement().first_byte + byte;
    }
    [[nodiscard]] ByteRange range_of(const Piece& piece) const {
      const std::int64_t begin = image->placement().first_byte + piece.offset;
      return {begin, begin + piece.bytes};
    }
  };
  using Stream =
      std::unique_ptr<std::remove_pointer_t<cudaStream_t>, cudaError_t (*)(cudaStream_t)>;
  using Event = std::unique_ptr<std::remove_pointer_t<cudaEvent_t>, cudaError_t (*)(cudaEvent_t)>;

  void enqueue_copy(const Mirror& mirror, const ByteRange& range, cudaMemcpyKind direction) const;
  void copy(const std::vector<Mirror>& mirrors, cudaMemcpyKind direction) const;
  void copy(const std::vector<Mirror>& mirrors, Pieces pieces, cudaMemcpyKind direction) const;
  /// Reads the GPU's bytes without waiting for the timed stream.
  [[nodiscard]] bool differs_from_host(const Mirror& mirror, const ByteRange& range) const;
  [[nodiscard]] bool spoiled_pixels_were_written() const;
  /// Returns the seconds between CUDA events recorded before and after `enqueue`.
  double between_events(
      const std::function<void()>& enqueue, const std::function<void()>& once_enqueued = [] {});
  /// Holds the stream until `enqueue` has returned. Returns nothing if the hold timed out.
  std::optional<double> time_on_held_stream(const std::function<void()>& enqueue,
                                            const std::function<void()>& once_released);
  double time_empty_kernel();
  void enqueue_calls(const Kernel& kernel, std::int64_t calls);
  double time_transfer(const std::vector<Mirror>& mirrors, cudaMemcpyKind direction);

  std::array<char, 32> bus_id_{};
  Stream stream_{nullptr, cudaStreamDestroy};
  Stream reading_stream_{nullptr, cudaStreamDestroy};
  Event start_{nullptr, cudaEventDestroy};
  Event stop_{nullptr, cudaEventDestroy};
  std::vector<Mirror> input_mirrors_;
  std::vector<Mirror> output_mirrors_;
  std::vector<ConstView> inputs_;
  std::vector<View> outputs_;
  /// These are some of the output pixels that were spoiled for the next call.
  std::vector<Piece> spoiled_;
  std::shared_ptr<uint4> flush_buffer_;
  std::shared_ptr<void> hold_flags_;
  bool holding_works_ = true;
  std::optional<std::pair<double, double>> transfers_s_;
  std::optional<double> launch_s_;
  /// These two are of the samples since the last `finish_block`.
  DeviceState block_state_;
  std::optional<double> block_best_s_;
};

}  // namespace pixbench::cuda
