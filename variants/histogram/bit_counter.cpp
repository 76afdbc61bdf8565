// A histogram of bytes that avoids the store per byte that incrementing a table costs. Bytes are
// first distributed into four queues by their top two bits. The other six bits select one bit of a
// 64-bit word. Carry-save adders then count how often each bit is set, eight words at a time.

#include "variants/histogram/counters.h"

#if defined(__x86_64__)
#include <immintrin.h>

#include <algorithm>
#include <array>

#define PIXBENCH_VBMI2 __attribute__((target("avx512f,avx512bw,avx512vbmi2,popcnt")))

namespace pixbench {
namespace {

constexpr int digits = 6;
/// The input bytes in one round, which produces one carry vector out of the highest digit.
constexpr std::int64_t round_bytes = 8 << digits;
constexpr std::int64_t batch_bytes = 4096;

struct Queue {
  /// Bit-sliced counters. Bit b in a word of `sums[d]` stands for 2^d occurrences of the value b.
  __m512i sums[digits]{};
  alignas(64) std::array<std::uint32_t, 64> totals{};
  std::array<std::uint8_t, 2 * round_bytes + batch_bytes> bytes{};
  std::int64_t length = 0;
};

/// Adds 2^Digit vectors of one-hot words to the digits below `Digit`, and returns the carry.
template <int Digit>
PIXBENCH_VBMI2 inline __attribute__((always_inline)) __m512i carry_of(const std::uint8_t* bytes,
                                                                      __m512i* sums) {
  if constexpr (Digit == 0) {
    // A rotate uses only the low six bits of each word as its count. Eight loads, one byte apart,
    // therefore cover 64 bytes.
    return _mm512_maskz_rolv_epi64(0xff, _mm512_set1_epi64(1), _mm512_loadu_si512(bytes));
  } else {
    constexpr int half = 1 << (Digit - 1);
    const __m512i a = carry_of<Digit - 1>(bytes, sums);
    const __m512i b = carry_of<Digit - 1>(bytes + (half < 8 ? half : 8 * half), sums);
    __m512i& sum = sums[Digit - 1];
    sum = _mm512_ternarylogic_epi64(sum, a, b, 0x96);
    // The carry is the majority of the three inputs. Deriving it from the new sum avoids a register
    // copy.
    return _mm512_ternarylogic_epi64(a, b, sum, 0xd4);
  }
}

/// Adds one to byte b of `counts` for each of the eight words that has bit b.
PIXBENCH_VBMI2 inline __m512i count_bits(__m512i words, __m512i counts) {
  alignas(64) std::array<__mmask64, 8> masks;
  _mm512_store_si512(masks.data(), words);
  // This forces the masks into memory, from where they load without using the vector units.
  asm("" : "+m"(masks));
  for (const __mmask64 mask : masks)
    counts = _mm512_mask_add_epi8(counts, mask, counts, _mm512_set1_epi8(1));
  return counts;
}

PIXBENCH_VBMI2 inline void add_to_totals(__m512i counts, int digit, Queue& queue) {
  alignas(64) std::array<std::uint8_t, 64> bytes;
  _mm512_store_si512(bytes.data(), counts);
  for (int b = 0; b < 64; ++b) queue.totals[b] += std::uint32_t{bytes[b]} << digit;
}

PIXBENCH_VBMI2 void sum_rounds(Queue& queue) {
  if (queue.length < round_bytes) return;
  __m512i sums[digits];
  for (int digit = 0; digit < digits; ++digit) sums[digit] = queue.sums[digit];
  __m512i counts = _mm512_setzero_si512();
  std::int64_t at = 0;
  for (; at + round_bytes <= queue.length; at += round_bytes)
    counts = count_bits(carry_of<digits>(&queue.bytes[at], sums), counts);
  for (int digit = 0; digit < digits; ++digit) queue.sums[digit] = sums[digit];
  add_to_totals(counts, digits, queue);
  queue.length -= at;
  for (std::int64_t i = 0; i < round_bytes; i += 64)
    _mm512_store_si512(&queue.bytes[i], _mm512_load_si512(&queue.bytes[at + i]));
}

class BitCounter final : public Counter<std::uint8_t> {
 public:
  PIXBENCH_VBMI2 void add(const std::uint8_t* indices, std::int64_t count) override {
    for (std::int64_t at = 0; at < count; at += batch_bytes) {
      distribute(indices + at, std::min(batch_bytes, count - at));
      for (Queue& queue : queues_) sum_rounds(queue);
    }
  }

  PIXBENCH_VBMI2 void drain(std::uint32_t* totals) override {
    for (Queue& queue : queues_) {
      for (int digit = 0; digit < digits; ++digit) {
        add_to_totals(count_bits(queue.sums[digit], _mm512_setzero_si512()), digit, queue);
        queue.sums[digit] = _mm512_setzero_si512();
      }
      for (std::int64_t i = 0; i < queue.length; ++i) ++queue.totals[queue.bytes[i] % 64];
      for (const std::uint32_t total : queue.totals) *totals++ += total;
      queue.totals = {};
      queue.length = 0;
    }
  }

 private:
  PIXBENCH_VBMI2 void distribute(const std::uint8_t* indices, std::int64_t count) {
    std::array<std::uint8_t*, 4> ends{};
    for (int q = 0; q < 4; ++q) ends[q] = &queues_[q].bytes[queues_[q].length];
    const auto distribute_vector = [&](__m512i bytes, __mmask64 valid) PIXBENCH_VBMI2 {
      const __mmask64 top = _mm512_movepi8_mask(bytes);
      const __mmask64 next = _mm512_movepi8_mask(_mm512_add_epi8(bytes, bytes));
      const std::array<__mmask64, 4> masks{valid & ~(top | next), next & ~top, top & ~next,
                                           top & next};
      for (int q = 0; q < 4; ++q) {
        _mm512_storeu_si512(ends[q], _mm512_maskz_compress_epi8(masks[q], bytes));
        ends[q] += _mm_popcnt_u64(masks[q]);
      }
    };
    std::int64_t at = 0;
    for (; at + 64 <= count; at += 64) {
      __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(indices) +
                                                       at + batch_bytes),
                         0, 2);
      distribute_vector(_mm512_loadu_si512(indices + at), ~__mmask64{0});
    }
    if (at < count) {
      const __mmask64 valid = (__mmask64{1} << (count - at)) - 1;
      distribute_vector(_mm512_maskz_loadu_epi8(valid, indices + at), valid);
    }
    for (int q = 0; q < 4; ++q) queues_[q].length = ends[q] - queues_[q].bytes.data();
  }

  std::array<Queue, 4> queues_;
};

}  // namespace

std::unique_ptr<Counter<std::uint8_t>> make_bit_counter() {
  if (!__builtin_cpu_supports("avx512vbmi2")) return nullptr;
  return std::make_unique<BitCounter>();
}

}  // namespace pixbench
#else
std::unique_ptr<pixbench::Counter<std::uint8_t>> pixbench::make_bit_counter() { return nullptr; }
#endif
