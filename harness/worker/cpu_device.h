#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/platform/clock.h"
#include "harness/worker/device.h"
#include "harness/worker/roof.h"
#include "harness/worker/thread_pool.h"

namespace pixbench {

class CpuDevice : public Device {
 public:
  CpuDevice(int threads, std::string isa) : pool_(threads), isa_(std::move(isa)) {}

  [[nodiscard]] int threads() const override { return pool_.threads(); }
  [[nodiscard]] std::string_view isa() const override { return isa_; }
  void parallel_for(std::int64_t count, const Task& task) override {
    pool_.parallel_for(count, task);
  }

  Outcome bind(Images inputs, Images outputs) override;
  double time_calls(const Kernel& kernel, std::int64_t calls) override;
  [[nodiscard]] std::optional<std::array<std::int64_t, 2>> last_span() const override {
    return last_span_;
  }
  void flush_caches() override;
  [[nodiscard]] bool uses_host_clock() const override { return true; }
  [[nodiscard]] std::vector<Kernel> floor_kernels(const Shapes& shapes) const override;
  Roof measure_roof() override { return cpu_roof(*this); }

  void bind_views(std::vector<ConstView> inputs, std::vector<View> outputs);

 private:
  void check_steady_clock(std::int64_t earlier_ns);

  bool clock_is_simulated_ = clock_is_simulated();
  std::array<std::int64_t, 2> last_span_{};
  ThreadPool pool_;
  std::string isa_;
  std::vector<ConstView> inputs_;
  std::vector<View> outputs_;
  std::vector<std::uint64_t> eviction_buffer_;
};

}  // namespace pixbench
