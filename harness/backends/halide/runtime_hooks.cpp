#include "harness/backends/halide/runtime_hooks.h"

#include <atomic>
#include <new>
#include <stdexcept>
#include <string>

#include <HalideRuntime.h>

#include <pixbench/error.h>

namespace pixbench {
namespace {

// Halide's hooks are plain functions, and a worker runs one pipeline at a time.
Context* current_context = nullptr;
ScratchCache* current_scratch = nullptr;
std::mutex error_lock;
std::string last_error;

int run_in_parallel(void* user, halide_task_t task, int first, int count, std::uint8_t* closure) {
  std::atomic<int> failure = 0;
  current_context->parallel_for(count, [&](std::int64_t index, int /*thread*/) {
    if (const int code = task(user, first + static_cast<int>(index), closure)) failure = code;
  });
  return failure;
}

bool install_hooks() {
  halide_set_custom_do_par_for(run_in_parallel);
  halide_set_custom_malloc([](void*, std::size_t bytes) { return current_scratch->take(bytes); });
  halide_set_custom_free([](void*, void* address) { current_scratch->give_back(address); });
  halide_set_error_handler([](void*, const char* message) {
    const std::lock_guard hold(error_lock);
    last_error = message;
  });
  return true;
}

}  // namespace

void* ScratchCache::take(std::size_t bytes) {
  const std::lock_guard hold(lock_);
  for (Block& block : blocks_) {
    if (!block.in_use && block.bytes >= bytes && block.bytes / 2 <= bytes) {
      block.in_use = true;
      return block.memory.get();
    }
  }
  // Halide wants its widest vector's alignment, and may read a little past the end.
  constexpr std::size_t alignment = 128;
  void* memory = std::aligned_alloc(alignment, (bytes / alignment + 2) * alignment);
  if (memory != nullptr) blocks_.push_back({{memory, std::free}, bytes, true});
  return memory;
}

void ScratchCache::give_back(void* address) {
  const std::lock_guard hold(lock_);
  for (Block& block : blocks_) {
    if (block.memory.get() == address) block.in_use = false;
  }
}

void lend_to_halide(Context& context, ScratchCache& scratch) {
  [[maybe_unused]] static const bool installed = install_hooks();
  current_context = &context;
  current_scratch = &scratch;
}

void require_success(int code) {
  if (code == halide_error_code_device_malloc_failed ||
      code == halide_error_code_buffer_allocation_too_large) {
    throw Unavailable("Halide cannot allocate its intermediates: " + last_error);
  }
  if (code == halide_error_code_out_of_memory) throw std::bad_alloc();
  if (code != 0)
    throw std::runtime_error("Halide error " + std::to_string(code) + ": " + last_error);
}

}  // namespace pixbench
