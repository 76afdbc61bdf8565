// A stable partition by one bit, within one block. It also records the bits and their prefix
// counts, from which any position can be mapped to its position after the partition.

#pragma once

#include "variants/cuda_support.h"

namespace pixbench::cuda {

inline constexpr int partition_warps = 16;
inline constexpr int partition_threads = partition_warps * warp_lanes;

/// Describes 32 consecutive elements: a mask of those whose bit is 0, and the number of zeros
/// before them.
struct alignas(8) ZeroWord {
  unsigned zeros;
  int zeros_before;
};

/// Includes room for the position one past the last element.
__host__ __device__ inline int words_for(int elements) { return elements / warp_lanes + 1; }

/// Counts the elements before `place` whose bit is 0.
__device__ inline int count_zeros(const ZeroWord* words, int place) {
  const ZeroWord word = words[place >> 5];
  return word.zeros_before + __popc(word.zeros & ((1U << (place & 31)) - 1));
}

/// Calls `visit(word, element)` for each word of this warp's share, with this lane's element of
/// that word. An element past the end has all its bits set.
template <class Element, class Visit>
__device__ void for_each_word_of_warp(const Element* elements, int count, Visit visit) {
  constexpr int loads_in_flight = 4;
  const int share = ceil_div(words_for(count), partition_warps);
  const int first = thread_x() / warp_lanes * share;
  const int end = min(first + share, words_for(count));
  for (int word = first; word < end; word += loads_in_flight) {
    Element loaded[loads_in_flight];
#pragma unroll
    for (int k = 0; k < loads_in_flight; ++k) {
      const int index = (word + k) * warp_lanes + thread_x() % warp_lanes;
      loaded[k] = word + k < end && index < count ? elements[index] : static_cast<Element>(-1);
    }
#pragma unroll
    for (int k = 0; k < loads_in_flight; ++k) {
      if (word + k < end) visit(word + k, loaded[k]);
    }
  }
}

/// Moves the elements whose `bit` is 0 to the front, and returns their number. If `To` is narrower
/// than `From`, it gets the low bits. If `to` is null, only `words` is computed. All threads of the
/// block must call this, and may then read the results.
template <class From, class To>
__device__ int partition_by_bit(const From* from, int count, int bit, ZeroWord* words, To* to) {
  __shared__ int warp_zeros[partition_warps];
  const int warp = thread_x() / warp_lanes;
  const int lane = thread_x() % warp_lanes;
  int zeros = 0;
  for_each_word_of_warp(from, count, [&](int word, From element) {
    const unsigned mask = __ballot_sync(whole_warp, (element >> bit & 1) == 0);
    if (lane == 0) words[word].zeros = mask;
    zeros += __popc(mask);
  });
  if (lane == 0) warp_zeros[warp] = zeros;
  __syncthreads();

  int before = 0;
  int all_zeros = 0;
  for (int other = 0; other < partition_warps; ++other) {
    if (other == warp) before = all_zeros;
    all_zeros += warp_zeros[other];
  }
  for_each_word_of_warp(from, count, [&](int word, From element) {
    const unsigned mask = words[word].zeros;
    if (lane == 0) words[word].zeros_before = before;
    const int index = word * warp_lanes + lane;
    const int earlier = before + __popc(mask & ((1U << lane) - 1));
    if (to != nullptr && index < count)
      to[(mask >> lane & 1) != 0 ? earlier : all_zeros + index - earlier] =
          static_cast<To>(element);
    before += __popc(mask);
  });
  __syncthreads();
  return all_zeros;
}

}  // namespace pixbench::cuda
