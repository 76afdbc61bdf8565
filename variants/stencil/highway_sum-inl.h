// The weighted sum for a few neighbouring vectors.
#if defined(PIXBENCH_STENCIL_SUM) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_STENCIL_SUM
#undef PIXBENCH_STENCIL_SUM
#else
#define PIXBENCH_STENCIL_SUM
#endif

#include "variants/highway_vectors-inl.h"
#include "variants/stencil/highway_march.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::stencil {

using std::int64_t;
using stencil_on_cpu::March;
using stencil_on_cpu::Terms;

/// A tap's offset is loaded once for this many vectors.
inline constexpr int vectors = 4;
inline constexpr int64_t step = vectors * float_lanes;

/// `tap(index, vector)` loads what that tap reads for that vector.
template <bool Streams, class Tap>
HWY_INLINE void sum_step(const Terms& terms, const Tap& tap, float* to) {
  Floats totals[vectors];
#pragma GCC unroll 4
  for (Floats& total : totals) total = splat(0);
  int64_t next = 0;
  for (const auto& [weight, taps] : terms.terms) {
    Floats sums[vectors];
    for (int i = 0; i < vectors; ++i) sums[i] = tap(next, i);
    for (const int64_t end = next + taps; ++next < end;) {
      for (int i = 0; i < vectors; ++i) sums[i] += tap(next, i);
    }
    for (int i = 0; i < vectors; ++i) totals[i] = hn::MulAdd(sums[i], splat(weight), totals[i]);
  }
#pragma GCC unroll 4
  for (int64_t i = 0; i < vectors; ++i) put<Streams>(totals[i], to + i * float_lanes);
}

HWY_INLINE void prefetch_step(const float* row, int64_t x) {
  for (int64_t line = 0; line < step; line += 16)
    prefetch_far(row, (x + line) * int64_t{sizeof(float)});
}

}  // namespace pixbench::HWY_NAMESPACE::stencil
HWY_AFTER_NAMESPACE();

#endif
