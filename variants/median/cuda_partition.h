#pragma once

// A stable partition by one bit. It also records the bits and their prefix counts, from which any
// position can be mapped to its position after the partition.

#include "variants/cuda_support.h"

namespace pixbench::cuda {

inline constexpr int partition_threads = 256;
inline constexpr int word_bits = 32;

/// Describes 32 consecutive elements: a mask of those whose bit is 0, and the number of zeros
/// before them.
struct alignas(8) ZeroWord {
  unsigned zeros;
  unsigned zeros_before;
};

/// Includes room for the position one past the last element.
__host__ __device__ inline int words_for(int elements) { return elements / word_bits + 1; }

/// Counts the elements before `place` whose bit is 0.
__device__ inline int count_zeros(const ZeroWord* words, int place) {
  const ZeroWord word = words[place / word_bits];
  return static_cast<int>(word.zeros_before) + __popc(word.zeros & ((1U << place % word_bits) - 1));
}

/// Calls `visit` for each index in [0, count), divided among a grid launched with
/// `blocks_for(count)`.
template <class Visit>
__device__ void for_each_in_grid(int count, Visit visit) {
  const auto first = static_cast<int>(blockIdx.x) * partition_threads * word_bits;
  const int end = min(count, first + partition_threads * word_bits);
  for (int index = first + thread_x(); index < end; index += partition_threads) visit(index);
}

inline Launch blocks_for(int count) {
  return {ceil_div(words_for(count), partition_threads), dim3(partition_threads)};
}

namespace partitioning {

/// Each thread builds one `ZeroWord`, counting only the earlier zeros within its block.
template <class Element>
__global__ void mark(const Element* elements, int count, int bit, ZeroWord* words,
                     unsigned* block_zeros) {
  constexpr int group = 16;
  __shared__ unsigned of_word[partition_threads];
  __shared__ unsigned of_group[partition_threads / group];
  const int own = thread_x();
  const int word = static_cast<int>(blockIdx.x) * partition_threads + own;
  unsigned zeros = 0;
  for (int i = 0; i < min(word_bits, count - word * word_bits); ++i)
    zeros |= static_cast<unsigned>(~elements[word * word_bits + i] >> bit & 1) << i;
  of_word[own] = __popc(zeros);
  __syncthreads();
  unsigned before = 0;
  for (int i = own / group * group; i < own; ++i) before += of_word[i];
  if (own % group == group - 1) of_group[own / group] = before + of_word[own];
  __syncthreads();
  for (int i = 0; i < own / group; ++i) before += of_group[i];
  if (word < words_for(count)) words[word] = {zeros, before};
  if (own == partition_threads - 1) block_zeros[blockIdx.x] = before + of_word[own];
}

static __global__ void add_earlier_blocks(const unsigned* block_zeros, int count, ZeroWord* words) {
  __shared__ unsigned earlier;
  if (thread_x() == 0) earlier = 0;
  __syncthreads();
  for (unsigned block = threadIdx.x; block < blockIdx.x; block += partition_threads)
    atomicAdd(&earlier, block_zeros[block]);
  __syncthreads();
  const int word = static_cast<int>(blockIdx.x) * partition_threads + thread_x();
  if (word < words_for(count)) words[word].zeros_before += earlier;
}

template <class From, class To>
__global__ void scatter(const From* from, int count, const ZeroWord* words, To* to) {
  const int all_zeros = count_zeros(words, count);
  for_each_in_grid(count, [&](int index) {
    const int zeros = count_zeros(words, index);
    const bool is_zero = (words[index / word_bits].zeros >> index % word_bits & 1) != 0;
    to[is_zero ? zeros : all_zeros + index - zeros] = static_cast<To>(from[index]);
  });
}

}  // namespace partitioning

/// Moves the elements whose `bit` is 0 to the front. If `To` is narrower than `From`, it gets the
/// low bits. If `to` is null, only `words` is computed. `block_zeros` is scratch memory with one
/// entry per block.
template <class From, class To>
void partition_by_bit(const Context& context, const From* from, int count, int bit, ZeroWord* words,
                      unsigned* block_zeros, To* to) {
  const Launch grid = blocks_for(count);
  launch(context, grid, partitioning::mark<From>, from, count, bit, words, block_zeros);
  if (grid.blocks > 1)
    launch(context, grid, partitioning::add_earlier_blocks, block_zeros, count, words);
  if (to != nullptr) launch(context, grid, partitioning::scatter<From, To>, from, count, words, to);
}

}  // namespace pixbench::cuda
