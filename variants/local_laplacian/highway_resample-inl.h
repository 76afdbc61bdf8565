// Downsampling (`down`) and upsampling (`up`), vectorised across neighbouring pixels.
#if defined(PIXBENCH_LAPLACIAN_RESAMPLE) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_LAPLACIAN_RESAMPLE
#undef PIXBENCH_LAPLACIAN_RESAMPLE
#else
#define PIXBENCH_LAPLACIAN_RESAMPLE
#endif

#include "variants/highway_vectors-inl.h"
#include "variants/local_laplacian/highway_levels.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::laplacian {

/// Downsamples one row. Output pixel i is computed from columns 2i to 2i + 3 of rows y to y + 3.
inline void reduce_row(Ring& fine, std::int64_t y, std::int64_t plane, std::int64_t count,
                       float* spare, float* to) {
  const auto taps = [](Floats a, Floats b, Floats c, Floats d) {
    return hn::MulAdd(b + c, splat(3), a + d);
  };
  const float *a = fine.row(y, plane), *b = fine.row(y + 1, plane), *c = fine.row(y + 2, plane),
              *d = fine.row(y + 3, plane);
  for (std::int64_t x = 0; x < 2 * count + 2; x += float_lanes)
    store(taps(load(a + x), load(b + x), load(c + x), load(d + x)), spare + x);
  for (std::int64_t x = 0; x < count; x += float_lanes) {
    const float* at = spare + 2 * x;
    const Floats low = load(at), high = load(at + float_lanes);
    const Floats next_low = load(at + 2), next_high = load(at + 2 + float_lanes);
    store(splat(1.0F / 64) * taps(hn::ConcatEven(float_tag, high, low),
                                  hn::ConcatOdd(float_tag, high, low),
                                  hn::ConcatEven(float_tag, next_high, next_low),
                                  hn::ConcatOdd(float_tag, next_high, next_low)),
          to + x);
  }
}

/// Four vectors: two from the upper row, and then two from the lower row.
struct Quad {
  Floats part[4];

  Floats& operator[](int i) { return part[i]; }
  const Floats& operator[](int i) const { return part[i]; }

  /// Loads the vectors at `x` and at `x + step` from each row.
  HWY_INLINE static Quad from(const RowPair<const float>& rows, std::int64_t x, std::int64_t step) {
    return {
        {load(rows[0] + x), load(rows[0] + x + step), load(rows[1] + x), load(rows[1] + x + step)}};
  }
};

/// In each lane, upsamples 2x2 coarse pixels to the 2x2 fine pixels between them. The result is
/// scaled by 16.
HWY_INLINE Quad expand(const Quad& coarse) {
  const auto near = [](Floats own, Floats other) { return hn::MulAdd(own, splat(3), other); };
  const Quad wide{{near(coarse[0], coarse[1]), near(coarse[1], coarse[0]),
                   near(coarse[2], coarse[3]), near(coarse[3], coarse[2])}};
  return {{near(wide[0], wide[2]), near(wide[1], wide[3]), near(wide[2], wide[0]),
           near(wide[3], wide[1])}};
}

/// Interleaves each row's even and odd pixels back into pixel order.
HWY_INLINE Quad zip(const Quad& split) {
  return {{zip_half<0>(split[0], split[1]), zip_half<1>(split[0], split[1]),
           zip_half<0>(split[2], split[3]), zip_half<1>(split[2], split[3])}};
}

HWY_INLINE Quad unzip(const Quad& whole) {
  return {{hn::ConcatEven(float_tag, whole[1], whole[0]),
           hn::ConcatOdd(float_tag, whole[1], whole[0]),
           hn::ConcatEven(float_tag, whole[3], whole[2]),
           hn::ConcatOdd(float_tag, whole[3], whole[2])}};
}

/// Adds `up` of two coarse rows to the two fine rows between them.
inline void add_expanded(const RowPair<const float> coarse, const RowPair<float> fine,
                         std::int64_t coarse_count) {
  for (std::int64_t x = 0; x < coarse_count; x += float_lanes) {
    const Quad added = zip(expand(Quad::from(coarse, x, 1)));
    for (int i = 0; i < 4; ++i) {
      float* at = fine[i / 2] + 2 * x + i % 2 * float_lanes;
      store(hn::MulAdd(added[i], splat(1.0F / 16), load(at)), at);
    }
  }
}

}  // namespace pixbench::HWY_NAMESPACE::laplacian
HWY_AFTER_NAMESPACE();

#endif
