#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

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
};

}  // namespace pixbench
