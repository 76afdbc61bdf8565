#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include <pixbench/context.h>

namespace pixbench {

/// The caller's thread and `threads - 1` helpers.
class ThreadPool {
 public:
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int threads() const { return static_cast<int>(helpers_.size()) + 1; }

  /// Implements `Context::parallel_for`.
  void parallel_for(std::int64_t count, const Context::Task& task);

 private:
  void serve(int thread);
  void take_tasks(int thread);
  void stop();
  /// Returns once `value` is no longer `old`.
  void await_change(const std::atomic<int>& value, int old) const;

  bool may_spin_;
  const Context::Task* task_ = nullptr;
  std::int64_t count_ = 0;
  std::mutex failure_lock_;
  std::exception_ptr failure_;
  std::atomic<int> generation_ = 0;
  std::atomic<int> busy_helpers_ = 0;
  std::atomic<std::int64_t> next_index_ = 0;
  std::vector<std::thread> helpers_;
};

}  // namespace pixbench
