#include <algorithm>
#include <cstring>
#include <vector>

#include "variants/histogram/counters.h"

namespace pixbench {
namespace {

/// Successive indices rotate through `Tables` tables, so that equal neighbours do not wait on the
/// same counter.
template <class Index, int Tables>
class TableCounter final : public Counter<Index> {
 public:
  explicit TableCounter(int size) : size_(size), counts_(std::int64_t{size} * Tables) {}

  void add(const Index* indices, std::int64_t count) override {
    std::uint32_t* counts = counts_.data();
    constexpr std::int64_t step = 64;
    std::int64_t at = 0;
    for (; at + step <= count; at += step) {
      const Index* run = indices + at;
      // Clipped highlights and plain backgrounds are runs of one value.
      if (std::memcmp(run, run + 1, 8) == 0 && is_uniform(run, step)) {
        counts[std::int64_t{run[0]} * Tables] += step;
        continue;
      }
#pragma GCC unroll 64
      for (int i = 0; i < step; ++i) ++counts[std::int64_t{run[i]} * Tables + i % Tables];
    }
    for (; at < count; ++at) ++counts[std::int64_t{indices[at]} * Tables];
  }

  void drain(std::uint32_t* totals) override {
    for (std::int64_t index = 0; index < size_; ++index) {
      std::uint32_t sum = 0;
      for (int table = 0; table < Tables; ++table) sum += counts_[index * Tables + table];
      totals[index] += sum;
    }
    std::fill(counts_.begin(), counts_.end(), 0);
  }

 private:
  static bool is_uniform(const Index* run, std::int64_t count) {
    Index differences = 0;
    for (std::int64_t i = 0; i < count; ++i) differences |= run[i] ^ run[0];
    return differences == 0;
  }

  int size_;
  /// An index's counters are adjacent, because some cores can retire two stores to one cache line
  /// at once.
  std::vector<std::uint32_t> counts_;
};

}  // namespace

template <class Index>
std::unique_ptr<Counter<Index>> make_table_counter(int size) {
  // Use as many tables as fit in the L1 cache.
  if (size <= 1024) return std::make_unique<TableCounter<Index, 8>>(size);
  if (size <= 4096) return std::make_unique<TableCounter<Index, 2>>(size);
  return std::make_unique<TableCounter<Index, 1>>(size);
}

template std::unique_ptr<Counter<std::uint8_t>> make_table_counter(int size);
template std::unique_ptr<Counter<std::uint16_t>> make_table_counter(int size);

}  // namespace pixbench
