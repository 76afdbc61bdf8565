#pragma once

// Min/max networks on any value with `min` and `max`: pixels, vectors or Halide expressions.
// Callers use only the outputs they need, and the compiler prunes the rest.

#include <array>
#include <cstddef>

#if defined(__CUDACC__)
#define PIXBENCH_NETWORK __device__ __forceinline__
#else
#define PIXBENCH_NETWORK inline
#endif

namespace pixbench::networks {

template <class V, std::size_t N>
using Values = std::array<V, N>;

/// `Count` values from `First` on, `Step` apart.
template <std::size_t First, std::size_t Count, std::size_t Step = 1, class V, std::size_t N>
PIXBENCH_NETWORK Values<V, Count> slice(const Values<V, N>& values) {
  Values<V, Count> part{};
  for (std::size_t i = 0; i != Count; ++i) part[i] = values[First + i * Step];
  return part;
}

/// Batcher's odd-even merge of two sorted lists of any lengths.
template <class V, std::size_t A, std::size_t B>
PIXBENCH_NETWORK Values<V, A + B> merge(const Values<V, A>& a, const Values<V, B>& b) {
  if constexpr (A == 0) {
    return b;
  } else if constexpr (B == 0) {
    return a;
  } else if constexpr (A == 1 && B == 1) {
    return {min(a[0], b[0]), max(a[0], b[0])};
  } else {
    const auto evens = merge(slice<0, (A + 1) / 2, 2>(a), slice<0, (B + 1) / 2, 2>(b));
    const auto odds = merge(slice<1, A / 2, 2>(a), slice<1, B / 2, 2>(b));
    Values<V, A + B> merged{evens[0]};
    for (std::size_t i = 0; 2 * i + 2 < A + B; ++i) {
      merged[2 * i + 1] = min(odds[i], evens[i + 1]);
      merged[2 * i + 2] = max(odds[i], evens[i + 1]);
    }
    if constexpr ((A + B) % 2 == 0) merged.back() = A % 2 == 0 ? odds.back() : evens.back();
    return merged;
  }
}

template <class V, std::size_t N>
PIXBENCH_NETWORK Values<V, N> sort(const Values<V, N>& values) {
  if constexpr (N == 1) {
    return values;
  } else {
    return merge(sort(slice<0, N / 2>(values)), sort(slice<N / 2, N - N / 2>(values)));
  }
}

/// Those of a window's sorted values that can still be its median, with `Unseen` more to come.
template <std::size_t Unseen, class V, std::size_t N>
PIXBENCH_NETWORK auto candidates(const Values<V, N>& sorted) {
  constexpr std::size_t kept = N < Unseen + 1 ? N : Unseen + 1;
  return slice<(N - kept) / 2, kept>(sorted);
}

/// The candidates among `Count` sorted lists, `list(First)` onwards, merged as a tree.
template <std::size_t Unseen, int First, int Count, class List>
PIXBENCH_NETWORK auto merge_lists(const List& list) {
  if constexpr (Count == 1) {
    return candidates<Unseen>(list(First));
  } else {
    constexpr std::size_t length = std::tuple_size_v<decltype(list(First))>;
    constexpr int left = (Count + 1) / 2;
    return candidates<Unseen>(
        merge(merge_lists<Unseen + (Count - left) * length, First, left>(list),
              merge_lists<Unseen + left * length, First + left, Count - left>(list)));
  }
}

/// The median of a window, from its last candidates and its last sorted values.
template <class V, std::size_t N>
PIXBENCH_NETWORK V median_of(const Values<V, N + 1>& core, const Values<V, N>& rest) {
  return candidates<0>(merge(core, rest))[0];
}

}  // namespace pixbench::networks
