#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <pixbench/knob.h>
#include <pixbench/plan.h>

namespace pixbench {

/// The services that the harness provides to a variant, such as its thread pool. A variant gets the
/// same object in `prepare` and in every call of its kernel.
class Context {
 public:
  /// `thread` is in [0, `threads()`). Tasks that run at the same time get different values, so it
  /// can index per-thread scratch memory.
  using Task = std::function<void(std::int64_t index, int thread)>;

  virtual ~Context() = default;

  [[nodiscard]] virtual int threads() const = 0;

  /// Returns the instruction set to use, which is one of the variant's `isas`. It is empty if the
  /// variant lists none.
  [[nodiscard]] virtual std::string_view isa() const = 0;

  /// Runs `task` for each index in [0, count) on the harness's threads, and waits for all of them.
  /// A nested call runs on the calling task's thread. If any tasks throw, one of the exceptions is
  /// rethrown here.
  virtual void parallel_for(std::int64_t count, const Task& task) = 0;

  /// Records a named number with the result, such as one of the suite's `counters`. Call it from
  /// `prepare`.
  virtual void set_counter(const std::string& name, double value) = 0;

  /// Returns the cudaStream_t or cl_command_queue on which a device variant must enqueue its work.
  [[nodiscard]] virtual void* stream() const { return nullptr; }

  /// Does a short piece of the kernel's work with a knob set to `value`.
  using Trial = std::function<void(const std::string& value)>;

  /// Returns the value of one of the variant's `knobs`: the user's choice if there is one, and
  /// otherwise `usual`, which must be one of the knob's values. Call it from `prepare`.
  std::string knob(const std::string& name, const std::string& usual) {
    return choose_knob(name, usual, nullptr);
  }
  int knob(const std::string& name, int usual) {
    return std::stoi(knob(name, std::to_string(usual)));
  }

  /// Does the same, but if the user made no choice it times `trial` with each value. `usual` is
  /// kept unless another value is clearly faster. A gate runs the trial once for both sides.
  std::string knob_by_trial(const std::string& name, const std::string& usual, const Trial& trial) {
    return choose_knob(name, usual, trial);
  }

  [[nodiscard]] virtual Caches caches() const { return {}; }

  /// Returns the suite's plan for the case.
  [[nodiscard]] virtual const Plan& plan() const {
    static const Plan none;
    return none;
  }

 protected:
  virtual std::string choose_knob(const std::string& /*name*/, const std::string& usual,
                                  const Trial& /*trial*/) {
    return usual;
  }
};

}  // namespace pixbench
