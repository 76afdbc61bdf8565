// A min/max network that is right for all inputs of zeros and ones is right for all inputs.

#include "variants/median/networks.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include <gtest/gtest.h>

namespace pixbench::networks {
namespace {

struct Bit {
  int value = 0;
  friend Bit min(Bit a, Bit b) { return {a.value & b.value}; }
  friend Bit max(Bit a, Bit b) { return {a.value | b.value}; }
  friend bool operator==(Bit, Bit) = default;
};

template <std::size_t N>
Values<Bit, N> sorted_with(std::size_t ones) {
  Values<Bit, N> values{};
  std::fill_n(values.rbegin(), ones, Bit{1});
  return values;
}

template <std::size_t N>
void expect_sorts() {
  for (unsigned bits = 0; bits < 1U << N; ++bits) {
    Values<Bit, N> values;
    for (std::size_t i = 0; i < N; ++i) values[i].value = static_cast<int>(bits >> i & 1);
    ASSERT_TRUE(sort(values) == sorted_with<N>(std::popcount(bits)))
        << N << " values, bits " << bits;
  }
}

/// Every count of ones in each sorted pair of rows, and in the last row.
template <int R>
void expect_finds_median() {
  constexpr std::size_t side = 2 * R + 1;
  int combinations = side + 1;
  for (int pair = 0; pair < R; ++pair) combinations *= 2 * side + 1;
  for (int combination = 0; combination < combinations; ++combination) {
    std::array<std::size_t, R + 1> ones{};
    std::size_t rest = combination;
    for (std::size_t& count : ones)
      count = std::exchange(rest, rest / (2 * side + 1)) % (2 * side + 1);
    const auto core =
        merge_lists<side, 0, R>([&](int pair) { return sorted_with<2 * side>(ones[pair]); });
    const bool mostly_ones = 2 * std::reduce(ones.begin(), ones.end()) > side * side;
    ASSERT_EQ(median_of(core, sorted_with<side>(ones[R])).value, mostly_ones ? 1 : 0)
        << "radius " << R;
  }
}

template <std::size_t A, std::size_t B>
void expect_merges() {
  for (std::size_t a = 0; a <= A; ++a) {
    for (std::size_t b = 0; b <= B; ++b)
      ASSERT_TRUE(merge(sorted_with<A>(a), sorted_with<B>(b)) == sorted_with<A + B>(a + b));
  }
}

TEST(Networks, SortRows) {
  expect_sorts<3>();
  expect_sorts<5>();
  expect_sorts<7>();
}

TEST(Networks, MergePairsOfRows) {
  expect_merges<3, 3>();
  expect_merges<5, 5>();
  expect_merges<7, 7>();
}

TEST(Networks, FindTheMedianOfMergedRows) {
  expect_finds_median<1>();
  expect_finds_median<2>();
  expect_finds_median<3>();
}

}  // namespace
}  // namespace pixbench::networks
