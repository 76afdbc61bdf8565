#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <pixbench/variant.h>

#include "harness/cases/cache_state.h"
#include "harness/check/guarded_image.h"
#include "reports/results.h"

namespace pixbench {

struct SampleOrder {
  int count = 1;
  bool warm_up = true;
  CacheState cache = CacheState::warm;
};

struct Samples {
  std::vector<double> seconds;
  /// Runs in each sample.
  std::int64_t batch = 1;
  /// From any device but the host's own CPU.
  std::optional<DeviceState> device;
};

using Images = std::span<const GuardedImage>;

template <class AnyView>
std::vector<AnyView> views_of(Images images) {
  std::vector<AnyView> views;
  for (const GuardedImage& image : images) views.push_back(image.view());
  return views;
}

/// Where kernels run and how they are timed. After `run` and `sample`, the host's outputs hold
/// what the kernel left in them.
class Device : public Context {
 public:
  void set_counter(const std::string& name, double value) final { counters_[name] = value; }
  [[nodiscard]] const std::map<std::string, double>& counters() const { return counters_; }

  /// The images stay valid until the next call. Throws `Unavailable` if they do not fit.
  virtual Outcome bind(Images inputs, Images outputs) = 0;

  virtual Samples sample(const Kernel& kernel, const SampleOrder& order) = 0;

  /// One run, with nothing before it. Returns its seconds.
  virtual double run(const Kernel& kernel) = 0;

  /// Several ways to move as many bytes as the inputs and outputs have, and do nothing else.
  [[nodiscard]] virtual std::vector<Kernel> floor_kernels(const Shapes& shapes) const = 0;

  /// The peak arithmetic and the bandwidth, on buffers of its own.
  virtual Roof measure_roof() { throw Unavailable("this device has no way to measure its limits"); }

 private:
  std::map<std::string, double> counters_;
};

/// A device that has memory of its own, and that one host thread feeds.
class Accelerator : public Device {
 public:
  [[nodiscard]] int threads() const final { return 1; }
  [[nodiscard]] std::string_view isa() const final { return {}; }
  void parallel_for(std::int64_t count, const Task& task) final {
    for (std::int64_t index = 0; index < count; ++index) task(index, 0);
  }
};

/// What a variant's `device` names.
struct DeviceKind {
  /// The devices at hand, in the order of `--device`. Throws `Unavailable` if there are none.
  std::function<std::vector<DeviceInfo>()> find;
  std::function<std::unique_ptr<Device>(int index)> open;
  /// False for an emulator.
  bool timed = true;
};

inline std::map<std::string, DeviceKind>& device_kinds() {
  static std::map<std::string, DeviceKind> kinds;
  return kinds;
}

inline Registration register_device_kind(const std::string& name, DeviceKind kind) {
  device_kinds()[name] = std::move(kind);
  return {};
}

}  // namespace pixbench
