#pragma once

#include <cstdint>
#include <memory>

namespace pixbench {

/// Counts how often each index occurs.
template <class Index>
class Counter {
 public:
  virtual ~Counter() = default;
  virtual void add(const Index* indices, std::int64_t count) = 0;
  /// Adds the count of each index to `totals`, and resets the counter.
  virtual void drain(std::uint32_t* totals) = 0;
};

/// Returns a counter that increments table entries, for indices below `size`.
template <class Index>
std::unique_ptr<Counter<Index>> make_table_counter(int size);

/// Returns a counter of 256 totals that counts two indices at a time. Draining it takes some
/// microseconds.
std::unique_ptr<Counter<std::uint8_t>> make_pair_counter();

/// Returns a counter of 256 totals that uses carry-save adders, or null if the CPU lacks AVX-512
/// VBMI2.
std::unique_ptr<Counter<std::uint8_t>> make_bit_counter();

}  // namespace pixbench
