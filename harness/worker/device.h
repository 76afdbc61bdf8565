#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <pixbench/variant.h>

#include "harness/check/workload.h"
#include "harness/model/run.h"
#include "harness/model/traffic.h"
#include "harness/platform/host.h"
#include "harness/worker/knob_choices.h"

namespace pixbench {

using Images = std::span<const GuardedImage>;
using Pieces = std::span<const Piece>;

/// Where kernels run, and the clock that times them. The sampling loop is in sampling.h.
class Device : public Context {
 public:
  void set_counter(const std::string& name, double value) final { counters_[name] = value; }
  [[nodiscard]] const std::map<std::string, double>& counters() const { return counters_; }

  [[nodiscard]] Caches caches() const final { return host_caches(); }
  [[nodiscard]] const Plan& plan() const final { return plan_; }
  void set_plan(Plan plan) { plan_ = std::move(plan); }
  [[nodiscard]] KnobChoices& knobs() { return knobs_; }

  /// The images stay valid until the next call. Throws `Unavailable` if they do not fit.
  virtual Outcome bind(Images inputs, Images outputs) = 0;

  /// Calls the kernel `calls` times in a row, and returns their total time on the device's clock.
  virtual double time_calls(const Kernel& kernel, std::int64_t calls) = 0;

  /// Does the same for calls whose time will be reported. It returns nothing if the clock was
  /// disturbed, and the sample is then taken again.
  virtual std::optional<double> time_sample(const Kernel& kernel, std::int64_t calls) {
    return time_calls(kernel, calls);
  }

  /// Returns the host's clock before and after the last `time_calls`, if they ran on CPU threads.
  [[nodiscard]] virtual std::optional<std::array<std::int64_t, 2>> last_span() const {
    return std::nullopt;
  }

  /// Pushes the images out of the device's caches.
  virtual void flush_caches() = 0;

  /// Returns true if the clock is the host's. Threads then need time to wake, and a short call
  /// cannot be timed by itself.
  [[nodiscard]] virtual bool uses_host_clock() const = 0;

  /// These copy whole images between the host and a device that has its own memory.
  virtual void upload_inputs() {}
  virtual void upload_outputs() {}
  virtual void download_outputs() {}

  /// These copy only a few pieces of the images.
  virtual void upload_input_pieces(Pieces /*pieces*/) {}
  virtual void upload_output_pieces(Pieces /*pieces*/) {}
  virtual void download_output_pieces(Pieces /*pieces*/) {}

  /// Returns true if the device's copy of the inputs no longer equals the host's.
  virtual bool inputs_differ() { return false; }

  /// Returns true if the argument is true here or on any device that makes the same calls, such as
  /// another rank's.
  virtual bool anywhere(bool here) { return here; }

  /// If the last calls did something that makes their time false, this says what, once.
  std::optional<std::string> take_fault() { return std::exchange(fault_, std::nullopt); }

  /// Adds to the number of calls of the kernel, and returns the number of the last one.
  std::int64_t count_calls(std::int64_t calls) { return calls_ += calls; }

  /// Downloads the outputs after a block of samples, and returns what else the device measured.
  virtual std::optional<DeviceState> finish_block() {
    download_outputs();
    return std::nullopt;
  }

  /// Adds what only this kind of device knows about the calls so far.
  virtual void add_measurements(Measurement& /*measured*/) const {}

  /// Several ways to move as many bytes as the inputs and outputs have, and do nothing else.
  [[nodiscard]] virtual std::vector<Kernel> floor_kernels(const Shapes& shapes) const = 0;

  /// Measures peak arithmetic throughput and memory bandwidth, using its own buffers.
  virtual Roof measure_roof() { throw Unavailable("this device has no way to measure its limits"); }

  /// Has an emulator count the traffic of its calls. This comes before a variant is prepared.
  virtual void count_traffic() { throw Unavailable("only an emulator can count traffic"); }

  /// Returns the counts of the last `time_calls`, if they were asked for.
  [[nodiscard]] virtual std::optional<Traffic> last_traffic() const { return std::nullopt; }

 protected:
  void report_fault(std::string what) { fault_ = std::move(what); }

  std::string choose_knob(const std::string& name, const std::string& usual,
                          const Trial& trial) override {
    return knobs_.choose(name, usual, trial);
  }

 private:
  std::map<std::string, double> counters_;
  Plan plan_;
  KnobChoices knobs_;
  std::optional<std::string> fault_;
  std::int64_t calls_ = 0;
};

/// A device that has memory of its own, and that one host thread feeds.
class Accelerator : public Device {
 public:
  [[nodiscard]] bool uses_host_clock() const final { return false; }
  [[nodiscard]] int threads() const final { return 1; }
  [[nodiscard]] std::string_view isa() const final { return {}; }
  void parallel_for(std::int64_t count, const Task& task) final {
    for (std::int64_t index = 0; index < count; ++index) task(index, 0);
  }
};

/// Finds and opens one kind of device, which a variant selects with its `device` field.
struct DeviceKind {
  /// Lists the available devices in `--device` order. Throws `Unavailable` if there are none.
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
