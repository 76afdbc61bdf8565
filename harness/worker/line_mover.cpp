// This file is compiled once for each instruction set. It calls no inline function of the standard
// library, because the linker could pick a copy that uses instructions the CPU lacks.

#include "harness/worker/line_mover.h"

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace pixbench {
namespace {

#if defined(__AVX512F__)
using Vector = __m512i;
void stream(Vector* to, Vector value) { _mm512_stream_si512(to, value); }
#elif defined(__AVX2__)
using Vector = __m256i;
void stream(Vector* to, Vector value) { _mm256_stream_si256(to, value); }
#elif defined(__x86_64__)
using Vector = __m128i;
void stream(Vector* to, Vector value) { _mm_stream_si128(to, value); }
#else
using Vector = long long __attribute__((vector_size(16), may_alias));
void stream(Vector* to, Vector value) { *to = value; }
#endif

constexpr std::int64_t vectors_per_line = line_bytes / sizeof(Vector);

}  // namespace

void PIXBENCH_LINE_MOVER(LineRun* runs, std::int64_t count, std::int64_t rounds,
                         bool streaming_stores) {
  // What is written is never zero, which some caches treat specially.
  Vector sum = Vector{} + 0x0123456789abcdef;
  for (std::int64_t round = 0; round < rounds; ++round) {
    for (LineRun* run = runs; run != runs + count; ++run) {
      const std::int64_t lines = run->burst < run->lines ? run->burst : run->lines;
      auto* at = reinterpret_cast<Vector*>(run->next);
      const Vector* end = at + lines * vectors_per_line;
      run->next += lines * line_bytes;
      run->lines -= lines;
      const auto each_line = [&](auto action) {
        for (; at != end; at += vectors_per_line) action();
      };
      if (!run->written) {
        each_line([&] {
          Vector line = at[0];
          for (int i = 1; i < vectors_per_line; ++i) line ^= at[i];
          sum ^= line;
        });
      } else if (streaming_stores) {
        each_line([&] {
          for (int i = 0; i < vectors_per_line; ++i) stream(at + i, sum);
        });
      } else {
        each_line([&] {
          for (int i = 0; i < vectors_per_line; ++i) at[i] = sum;
        });
      }
    }
  }
  // The volatile keeps the reads from being optimised away, and the fence waits for streaming
  // stores.
  [[maybe_unused]] const volatile Vector kept = sum;
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

}  // namespace pixbench
