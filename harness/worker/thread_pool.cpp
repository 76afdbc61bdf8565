#include "harness/worker/thread_pool.h"

#include <utility>

#include "harness/base/stopwatch.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

// Waking a sleeping thread takes longer than many a stage, so wait this long before sleeping.
constexpr double spin_seconds = 2e-3;

constexpr int outside_any_task = -1;
thread_local int current_thread = outside_any_task;

}  // namespace

ThreadPool::ThreadPool(int threads) : may_spin_(threads > 1 && threads <= usable_threads()) {
  try {
    for (int thread = 1; thread < threads; ++thread)
      helpers_.emplace_back([this, thread] { serve(thread); });
  } catch (...) {
    stop();
    throw;
  }
}

ThreadPool::~ThreadPool() { stop(); }

void ThreadPool::stop() {
  task_ = nullptr;
  ++generation_;
  generation_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ThreadPool::await_change(const std::atomic<int>& value, int old) const {
  // Yielding lets a helper that the scheduler put on this same core get on.
  for (const Stopwatch waited; may_spin_ && value == old && waited.seconds() < spin_seconds;) {
    std::this_thread::yield();
  }
  value.wait(old);
}

void ThreadPool::serve(int thread) {
  for (int seen = 0;; ++seen) {
    await_change(generation_, seen);
    if (task_ == nullptr) return;
    take_tasks(thread);
    if (--busy_helpers_ == 0) busy_helpers_.notify_one();
  }
}

void ThreadPool::take_tasks(int thread) {
  current_thread = thread;
  try {
    for (std::int64_t index = next_index_++; index < count_; index = next_index_++)
      (*task_)(index, thread);
  } catch (...) {
    const std::lock_guard hold(failure_lock_);
    failure_ = std::current_exception();
  }
  current_thread = outside_any_task;
}

void ThreadPool::parallel_for(std::int64_t count, const Context::Task& task) {
  if (current_thread != outside_any_task) {
    for (std::int64_t index = 0; index < count; ++index) task(index, current_thread);
    return;
  }
  task_ = &task;
  count_ = count;
  next_index_ = 0;
  if (count > 1) {
    busy_helpers_ = threads() - 1;
    ++generation_;
    generation_.notify_all();
  }
  take_tasks(0);
  for (int busy = busy_helpers_; busy != 0; busy = busy_helpers_) await_change(busy_helpers_, busy);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

}  // namespace pixbench
