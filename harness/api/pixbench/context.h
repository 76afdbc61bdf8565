#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace pixbench {

/// What the harness lends to a variant. It is the same object in `prepare` and in every run.
class Context {
 public:
  /// `thread` is below `threads()`, and no two tasks that run at once share it.
  using Task = std::function<void(std::int64_t index, int thread)>;

  virtual ~Context() = default;

  [[nodiscard]] virtual int threads() const = 0;

  /// The entry of the variant's `isas` to use, or empty if it has none.
  [[nodiscard]] virtual std::string_view isa() const = 0;

  /// Runs `task` for each index in [0, count) on the harness's threads, and waits. A call from
  /// inside a task runs on that task's thread. If tasks throw, one exception is thrown again here.
  virtual void parallel_for(std::int64_t count, const Task& task) = 0;

  /// For `prepare`: stores a figure with the result, such as one of the suite's `counters`.
  virtual void set_counter(const std::string& name, double value) = 0;

  /// Where a variant on a device enqueues its work: a cudaStream_t, or a cl_command_queue.
  [[nodiscard]] virtual void* stream() const { return nullptr; }
};

}  // namespace pixbench
