#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>

namespace pixbench {

/// A stable sort by the `bits` bits that start at `first_bit`. Returns whichever of `items` and
/// `spare` holds the result.
template <class Item>
std::span<Item> radix_sort(std::span<Item> items, std::span<Item> spare, int first_bit, int bits) {
  // With more buckets, the cache lines being filled would no longer stay in the caches.
  constexpr int widest_digit = 11;
  for (int passes = (bits + widest_digit - 1) / widest_digit; passes > 0; --passes) {
    const int digit_bits = (bits + passes - 1) / passes;
    const auto digit = [=](Item item) { return item >> first_bit & ((Item{1} << digit_bits) - 1); };
    std::array<std::uint32_t, 1 << widest_digit> places{};
    for (const Item item : items) ++places[digit(item)];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), 0U);
    for (const Item item : items) spare[places[digit(item)]++] = item;
    std::swap(items, spare);
    first_bit += digit_bits;
    bits -= digit_bits;
  }
  return items;
}

}  // namespace pixbench
