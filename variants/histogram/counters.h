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
  /// Adds the count of each index to `totals`, and starts again from none.
  virtual void drain(std::uint32_t* totals) = 0;
};

/// Plain increments, for indices below `size`.
template <class Index>
std::unique_ptr<Counter<Index>> make_table_counter(int size);

/// Carry-save adders, for 256 totals. Null on a CPU without AVX-512 VBMI2.
std::unique_ptr<Counter<std::uint8_t>> make_bit_counter();

}  // namespace pixbench
