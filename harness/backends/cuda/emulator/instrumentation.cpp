// Kernels are compiled with GCC's -fsanitize=thread and -fsanitize-coverage=trace-pc, which call a
// function at each access and each basic block. This file has those functions, in place of
// ThreadSanitizer's library.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "harness/backends/cuda/emulator/launch_counter.h"

namespace pixbench::emulator {
namespace {

/// nvcc copies a struct that is not aligned to its size, or has an odd size, in small pieces.
void note_pieces(const void* code, const void* data, std::size_t bytes, std::size_t piece_bytes) {
  for (std::size_t done = 0; done < bytes && LaunchCounter::recording != nullptr;
       done += piece_bytes)
    LaunchCounter::recording->note_access(code, static_cast<const char*>(data) + done, piece_bytes);
}

void note_struct(const void* code, const void* data, std::size_t bytes) {
  if (LaunchCounter::recording == nullptr || LaunchCounter::recording->is_uncounted(data)) return;
  const std::size_t alignment = bytes & -bytes;
  note_pieces(code, data, bytes,
              std::clamp<std::size_t>(alignment == bytes ? bytes / 2 : alignment, 1, 4));
}

void note_bytes(const void* code, const void* data, std::size_t bytes) {
  if (LaunchCounter::recording == nullptr) return;
  note_pieces(code, data, bytes, (reinterpret_cast<std::uintptr_t>(data) | bytes) % 4 == 0 ? 4 : 1);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-non-const-parameter)
extern "C" {

void* __real_memcpy(void* to, const void* from, std::size_t bytes);
void* __real_memmove(void* to, const void* from, std::size_t bytes);
void* __real_memset(void* to, int value, std::size_t bytes);

// The compiler does not instrument calls of these three, so the linker sends them here.
void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) {
  note_bytes(__builtin_return_address(0), from, bytes);
  note_bytes(static_cast<char*>(__builtin_return_address(0)) - 1, to, bytes);
  return __real_memcpy(to, from, bytes);
}

void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
  note_bytes(__builtin_return_address(0), from, bytes);
  note_bytes(static_cast<char*>(__builtin_return_address(0)) - 1, to, bytes);
  return __real_memmove(to, from, bytes);
}

void* __wrap_memset(void* to, int value, std::size_t bytes) {
  note_bytes(__builtin_return_address(0), to, bytes);
  return __real_memset(to, value, bytes);
}

void __sanitizer_cov_trace_pc() {
  if (LaunchCounter::recording != nullptr)
    LaunchCounter::recording->note_block(__builtin_return_address(0));
}

#define PIXBENCH_ACCESS_HOOK(name, bytes)                                              \
  void name(const void* data) {                                                        \
    if (LaunchCounter::recording != nullptr)                                           \
      LaunchCounter::recording->note_access(__builtin_return_address(0), data, bytes); \
  }
#define PIXBENCH_ACCESS_HOOKS(bytes)              \
  PIXBENCH_ACCESS_HOOK(__tsan_read##bytes, bytes) \
  PIXBENCH_ACCESS_HOOK(__tsan_write##bytes, bytes)
PIXBENCH_ACCESS_HOOKS(1)
PIXBENCH_ACCESS_HOOKS(2)
PIXBENCH_ACCESS_HOOKS(4)
PIXBENCH_ACCESS_HOOKS(8)
PIXBENCH_ACCESS_HOOKS(16)

void __tsan_read_range(const void* data, std::size_t bytes) {
  note_struct(__builtin_return_address(0), data, bytes);
}
void __tsan_write_range(const void* data, std::size_t bytes) {
  note_struct(__builtin_return_address(0), data, bytes);
}

void __tsan_init() {}
void __tsan_vptr_update(void* /*place*/, void* /*value*/) {}

// The instrumentation also replaces the atomics of the host code in a kernel's file.
#define PIXBENCH_ATOMIC_UPDATE(bits, name, builtin)                                  \
  std::uint##bits##_t __tsan_atomic##bits##_##name(std::uint##bits##_t* at,          \
                                                   std::uint##bits##_t value, int) { \
    return builtin(at, value, __ATOMIC_SEQ_CST);                                     \
  }
#define PIXBENCH_ATOMIC_COMPARE(bits, name)                                                 \
  bool __tsan_atomic##bits##_##name(std::uint##bits##_t* at, std::uint##bits##_t* expected, \
                                    std::uint##bits##_t value, int, int) {                  \
    return __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST,        \
                                       __ATOMIC_SEQ_CST);                                   \
  }
#define PIXBENCH_ATOMICS(bits)                                                                \
  std::uint##bits##_t __tsan_atomic##bits##_load(const std::uint##bits##_t* at, int) {        \
    return __atomic_load_n(at, __ATOMIC_SEQ_CST);                                             \
  }                                                                                           \
  void __tsan_atomic##bits##_store(std::uint##bits##_t* at, std::uint##bits##_t value, int) { \
    __atomic_store_n(at, value, __ATOMIC_SEQ_CST);                                            \
  }                                                                                           \
  PIXBENCH_ATOMIC_UPDATE(bits, exchange, __atomic_exchange_n)                                 \
  PIXBENCH_ATOMIC_UPDATE(bits, fetch_add, __atomic_fetch_add)                                 \
  PIXBENCH_ATOMIC_UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                 \
  PIXBENCH_ATOMIC_COMPARE(bits, compare_exchange_strong)                                      \
  PIXBENCH_ATOMIC_COMPARE(bits, compare_exchange_weak)
PIXBENCH_ATOMICS(8)
PIXBENCH_ATOMICS(16)
PIXBENCH_ATOMICS(32)
PIXBENCH_ATOMICS(64)

void __tsan_atomic_thread_fence(int /*order*/) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

}  // extern "C"

std::uint64_t begin_atomic(const void* address, std::size_t bytes) {
  if (LaunchCounter::recording != nullptr)
    LaunchCounter::recording->note_access(__builtin_return_address(0), address, bytes, true);
  std::uint64_t bits = 0;
  __real_memcpy(&bits, address, bytes);
  return bits;
}

void end_atomic(void* address, std::size_t bytes, std::uint64_t bits) {
  __real_memcpy(address, &bits, bytes);
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses,
// readability-non-const-parameter)

}  // namespace pixbench::emulator
