// Compiled once for each instruction set, and so, like line_mover.cpp, without the standard
// library.

#include "harness/worker/multiply_add.h"

namespace pixbench {
namespace {

// As many independent chains as the registers hold, to cover the latency of every pipe.
#if defined(__AVX512F__)
constexpr int lanes = 16;
constexpr int chain_count = 24;
#elif defined(__AVX2__)
constexpr int lanes = 8;
constexpr int chain_count = 12;
#elif defined(__x86_64__)
constexpr int lanes = 4;
constexpr int chain_count = 14;
#else
constexpr int lanes = 4;
constexpr int chain_count = 24;
#endif

using Vector = float __attribute__((vector_size(lanes * sizeof(float))));

}  // namespace

double PIXBENCH_MULTIPLY_ADD(std::int64_t rounds) {
  const volatile float unknown = 1;
  const Vector zero = Vector{} + (unknown - 1);
  Vector chains[chain_count];
  for (Vector& chain : chains) chain = Vector{} + unknown;
  for (std::int64_t round = 0; round < rounds; ++round) {
#pragma GCC unroll 24
    for (Vector& chain : chains) chain += chain * zero;
  }
  Vector sum{};
  for (const Vector& chain : chains) sum += chain;
  [[maybe_unused]] const volatile Vector kept = sum;
  return 2.0 * lanes * chain_count * static_cast<double>(rounds);
}

}  // namespace pixbench
