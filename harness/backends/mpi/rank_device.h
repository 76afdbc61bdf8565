#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/backends/mpi/mpi.h"
#include "harness/backends/mpi/world.h"
#include "harness/base/stopwatch.h"
#include "harness/worker/cpu_device.h"

namespace pixbench::mpi {

/// One rank's CPU device. It times the whole job, from a barrier until the slowest rank finishes.
/// Every rank gets the same times, so the sampling loop makes the same calls on each.
class RankDevice : public CpuDevice, public Job {
 public:
  RankDevice(const World& world, std::int64_t height, int threads, const std::string& isa)
      : CpuDevice(threads, isa), world_(world), height_(height) {}

  [[nodiscard]] MPI_Comm communicator() const override { return MPI_COMM_WORLD; }
  [[nodiscard]] int rank() const override { return world_.rank; }
  [[nodiscard]] int ranks() const override { return world_.ranks; }
  [[nodiscard]] Rows rows_of(int rank) const override {
    return {height_ * rank / ranks(), height_ * (rank + 1) / ranks()};
  }

  void wait(std::span<MPI_Request> requests) override {
    const Stopwatch waited;
    await(requests);
    waited_s_ += waited.seconds();
  }

  double time_calls(const Kernel& kernel, std::int64_t calls) override {
    waited_s_ = 0;
    World::barrier();
    double seconds = CpuDevice::time_calls(kernel, calls);
    compute_s_.push_back((seconds - waited_s_) / static_cast<double>(calls));
    World::take_greatest({&seconds, 1});
    return seconds;
  }

  bool anywhere(bool here) override { return World::is_true_anywhere(here); }

  /// Returns this rank's compute time, which excludes waiting, in the fastest of the latest
  /// samples. Each sample is the mean of `timings` calls of `time_calls`.
  double take_compute_s(const std::vector<double>& samples_s, std::int64_t timings) {
    // The samples are the last entries, and any before them are the warm-up's.
    const std::vector<double> compute_s = std::exchange(compute_s_, {});
    const auto first =
        compute_s.end() -
        timings * (samples_s.end() - std::min_element(samples_s.begin(), samples_s.end()));
    return std::accumulate(first, first + timings, 0.0) / static_cast<double>(timings);
  }

 protected:
  /// No trial runs, because the ranks could come to different choices.
  std::string choose_knob(const std::string& name, const std::string& usual,
                          const Trial& /*trial*/) override {
    return CpuDevice::choose_knob(name, usual, nullptr);
  }

 private:
  const World& world_;
  std::int64_t height_;
  double waited_s_ = 0;
  std::vector<double> compute_s_;
};

}  // namespace pixbench::mpi
