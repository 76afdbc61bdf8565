#include "harness/worker/heap.h"

#include <cstdint>
#include <cstdlib>

#include <malloc.h>

namespace pixbench {
namespace {

constexpr std::size_t page = 4096;
// The sizes of glibc's chunks, and what it keeps of them in each thread's own cache.
constexpr std::size_t smallest_chunk = 32;
constexpr std::size_t chunk_step = 16;
constexpr std::size_t largest_cached = 1032;
constexpr int cached_per_size = 7;

/// The blocks are never freed. They form a list, so that no leak checker reports them.
std::uintptr_t take(std::size_t bytes) {
  static void* volatile newest = nullptr;
  void* block = std::malloc(bytes);
  if (block != nullptr) {
    *static_cast<void**>(block) = newest;
    newest = block;
  }
  return reinterpret_cast<std::uintptr_t>(block);
}

void fill_holes() {
  const struct mallinfo2 heap = mallinfo2();
  const std::size_t hole_bytes = heap.fordblks - heap.keepcost;
  for (std::size_t filled = 0; filled < hole_bytes; filled += smallest_chunk) take(sizeof(void*));
  for (std::size_t bytes = sizeof(void*); bytes <= largest_cached; bytes += chunk_step) {
    for (int i = 0; i < cached_per_size; ++i) take(bytes);
  }
}

}  // namespace

void settle_heap(int offset) {
  fill_holes();
  const std::uintptr_t top = take(page) + page;
  take(page + (offset - top) % page);
}

}  // namespace pixbench
