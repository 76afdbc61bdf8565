// A histogram of bytes that increments one counter for each pair of neighbours, and so makes half
// the stores that a table of single bytes does. The counters are bytes, to keep the 65,536 of them
// close to the core, and one that wraps round is carried into the totals.

#include <array>
#include <cstring>

#include "variants/histogram/counters.h"

namespace pixbench {
namespace {

class PairCounter final : public Counter<std::uint8_t> {
 public:
  void add(const std::uint8_t* indices, std::int64_t count) override {
    constexpr std::int64_t step = 128;
    std::int64_t at = 0;
    for (; at + step <= count; at += step) {
      const std::uint8_t* run = indices + at;
      // In a plain area every pair would wait for the same counter.
      if (std::memcmp(run, run + 2, 8) == 0) {
        singles_->add(run, step);
        continue;
      }
      // Neighbouring pairs are often equal, so the run's quarters take turns.
#pragma GCC unroll 64
      for (std::int64_t i = 0; i < step / 2; ++i) add_pair(run + i % 4 * (step / 4) + i / 4 * 2);
    }
    singles_->add(indices + at, count - at);
  }

  void drain(std::uint32_t* totals) override {
    singles_->drain(totals);
    // A sum of 256 bytes fits in 16 bits.
    std::array<std::uint16_t, 256> columns{};
    for (std::size_t high = 0; high < 256; ++high) {
      std::uint16_t row = 0;
      for (std::size_t low = 0; low < 256; ++low) {
        row += pairs_[256 * high + low];
        columns[low] += pairs_[256 * high + low];
      }
      totals[high] += row + carried_[high];
    }
    for (std::size_t low = 0; low < 256; ++low) totals[low] += columns[low];
    pairs_.fill(0);
    carried_.fill(0);
  }

 private:
  [[gnu::always_inline]] void add_pair(const std::uint8_t* bytes) {
    std::uint16_t pair = 0;
    std::memcpy(&pair, bytes, sizeof pair);
    if (++pairs_[pair] == 0) [[unlikely]] {
      carried_[pair % 256] += 256;
      carried_[pair / 256] += 256;
    }
  }

  std::array<std::uint8_t, 65536> pairs_{};
  std::array<std::uint32_t, 256> carried_{};
  std::unique_ptr<Counter<std::uint8_t>> singles_ = make_table_counter<std::uint8_t>(256);
};

}  // namespace

std::unique_ptr<Counter<std::uint8_t>> make_pair_counter() {
  return std::make_unique<PairCounter>();
}

}  // namespace pixbench
