#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <new>

namespace pixbench::emulator {

/// Repeated, this byte makes a huge float, or an index that is far out of range.
inline constexpr int poison_byte = 0x7e;

/// Owns memory between guard pages. It is inaccessible until `set_open(true)`.
class GuardedPages {
 public:
  /// With `at_end`, the data ends as close to the trailing guard as `alignment` allows. Otherwise
  /// it starts right after the leading guard.
  GuardedPages(std::size_t bytes, std::size_t alignment, bool at_end)
      : bytes_(bytes),
        inner_bytes_(round_up(bytes, getpagesize())),
        mapping_(static_cast<std::byte*>(mmap(nullptr, inner_bytes_ + 2 * guard_bytes, PROT_NONE,
                                              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))),
        offset_(guard_bytes + (at_end ? inner_bytes_ - round_up(bytes, alignment) : 0)) {
    if (mapping_ == MAP_FAILED) throw std::bad_alloc();
    // Each launch opens and closes all memory, which is much quicker with huge pages.
    madvise(mapping_ + guard_bytes, inner_bytes_, MADV_HUGEPAGE);
  }
  GuardedPages(const GuardedPages&) = delete;
  GuardedPages& operator=(const GuardedPages&) = delete;
  ~GuardedPages() { munmap(mapping_, inner_bytes_ + 2 * guard_bytes); }

  [[nodiscard]] std::byte* data() const { return mapping_ + offset_; }
  [[nodiscard]] std::size_t size() const { return bytes_; }

  void set_open(bool open) const {
    mprotect(mapping_ + guard_bytes, inner_bytes_, open ? PROT_READ | PROT_WRITE : PROT_NONE);
  }

 private:
  static constexpr std::size_t guard_bytes = 1 << 20;
  static std::size_t round_up(std::size_t value, std::size_t step) {
    return (value + step - 1) / step * step;
  }

  std::size_t bytes_;
  std::size_t inner_bytes_;
  std::byte* mapping_;
  std::size_t offset_;
};

}  // namespace pixbench::emulator
