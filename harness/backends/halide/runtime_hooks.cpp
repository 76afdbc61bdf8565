#include "harness/backends/halide/runtime_hooks.h"

#include <algorithm>
#include <array>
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
  if (current_context == nullptr)
    return halide_default_do_par_for(user, task, first, count, closure);
  std::atomic<int> failure = 0;
  current_context->parallel_for(count, [&](std::int64_t index, int /*thread*/) {
    if (const int code = task(user, first + static_cast<int>(index), closure)) failure = code;
  });
  return failure;
}

std::size_t thread_number() {
  static std::atomic<std::size_t> threads = 0;
  thread_local const std::size_t number = threads++;
  return number;
}

bool install_hooks() {
  halide_set_custom_do_par_for(run_in_parallel);
  halide_set_custom_malloc([](void* user, std::size_t bytes) {
    return current_scratch == nullptr ? halide_default_malloc(user, bytes)
                                      : current_scratch->take(bytes);
  });
  halide_set_custom_free([](void* user, void* address) {
    current_scratch == nullptr ? halide_default_free(user, address)
                               : current_scratch->give_back(address);
  });
  halide_set_error_handler([](void*, const char* message) {
    const std::lock_guard hold(error_lock);
    last_error = message;
  });
  return true;
}

}  // namespace

void* ScratchCache::take(std::size_t bytes) {
  Shard& shard = shards_[thread_number() % shards_.size()];
  const std::lock_guard hold(shard.lock);
  for (Block& block : shard.blocks) {
    if (!block.in_use && block.bytes >= bytes && block.bytes / 2 <= bytes) {
      block.in_use = true;
      return block.memory.get();
    }
  }
  // Halide wants its widest vector's alignment, and may read a little past the end.
  constexpr std::size_t alignment = 128;
  void* memory = std::aligned_alloc(alignment, (bytes / alignment + 2) * alignment);
  if (memory != nullptr) shard.blocks.push_back({{memory, std::free}, bytes, true});
  return memory;
}

void ScratchCache::give_back(void* address) {
  // A block nearly always comes back on the thread that took it.
  for (std::size_t step = 0; step < shards_.size(); ++step) {
    Shard& shard = shards_[(thread_number() + step) % shards_.size()];
    const std::lock_guard hold(shard.lock);
    for (Block& block : shard.blocks) {
      if (block.memory.get() != address) continue;
      block.in_use = false;
      return;
    }
  }
}

void lend_to_halide(Context* context, ScratchCache* scratch) {
  [[maybe_unused]] static const bool installed = install_hooks();
  current_context = context;
  current_scratch = scratch;
}

void require_success(int code) {
  if (code == halide_error_code_device_malloc_failed ||
      code == halide_error_code_buffer_allocation_too_large) {
    throw Unavailable("Halide cannot allocate its intermediates: " + last_error);
  }
  if (code == halide_error_code_out_of_memory) throw std::bad_alloc();
  if (code == 0) return;
  constexpr std::array preconditions{halide_error_code_explicit_bounds_too_small,
                                     halide_error_code_access_out_of_bounds,
                                     halide_error_code_buffer_extents_too_large,
                                     halide_error_code_constraints_make_required_region_smaller,
                                     halide_error_code_constraint_violated,
                                     halide_error_code_unaligned_host_ptr,
                                     halide_error_code_requirement_failed,
                                     halide_error_code_specialize_fail,
                                     halide_error_code_split_factor_not_positive};
  const std::string message = "Halide error " + std::to_string(code) + ": " +
                              last_error.substr(0, last_error.find_last_not_of('\n') + 1);
  if (std::find(preconditions.begin(), preconditions.end(), code) != preconditions.end())
    throw UnmetPrecondition(message);
  throw std::runtime_error(message);
}

}  // namespace pixbench
