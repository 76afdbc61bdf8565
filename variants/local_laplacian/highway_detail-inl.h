// Computes a pyramid level's detail, which is its Laplacians blended by intensity. That equals the
// blend of the Gaussian level minus the blend of the upsampled next coarser level.
#if defined(PIXBENCH_LAPLACIAN_DETAIL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXBENCH_LAPLACIAN_DETAIL
#undef PIXBENCH_LAPLACIAN_DETAIL
#else
#define PIXBENCH_LAPLACIAN_DETAIL
#endif

#include "variants/local_laplacian/highway_resample-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::laplacian {

/// The range of intensity levels that encloses all the pixels of a quad. In a photograph the range
/// is short.
struct LevelSpan {
  int first, last;

  HWY_INLINE LevelSpan(const Quad& intensity, int top) {
    const Floats least =
        hn::Min(hn::Min(intensity[0], intensity[1]), hn::Min(intensity[2], intensity[3]));
    const Floats most =
        hn::Max(hn::Max(intensity[0], intensity[1]), hn::Max(intensity[2], intensity[3]));
    first = std::min(static_cast<int>(hn::GetLane(hn::MinOfLanes(float_tag, least))), top - 1);
    last = std::min(static_cast<int>(hn::GetLane(hn::MaxOfLanes(float_tag, most))), top - 1) + 1;
  }
};

/// Computes lerp(level(li), level(li + 1), v - li), where v is the intensity and li its integer
/// part, without a gather. It adds each difference level(k) - level(k - 1), weighted by clamp(v -
/// (k - 1), 0, 1).
template <class Level>
HWY_INLINE Quad blend(const Quad& intensity, LevelSpan span, Level level) {
  Quad sum = level(span.first);
  Quad below = sum;
  Floats height = splat(static_cast<float>(span.first));
  Quad climbed{{height, height, height, height}};
  for (int k = span.first + 1; k <= span.last; ++k) {
    const Quad above = level(k);
    height += splat(1);
    for (int i = 0; i < 4; ++i) {
      const Floats reached = hn::Min(intensity[i], height);
      sum[i] = hn::MulAdd(reached - climbed[i], above[i] - below[i], sum[i]);
      climbed[i] = reached;
    }
    below = above;
  }
  return sum;
}

struct DetailRows {
  /// These point to plane 0, the intensity.
  RowPair<const float> fine, coarse;
  std::int64_t coarse_pitch;
  RowPair<float> to;
  /// The number of fine pixels per row, which must fill whole quads.
  std::int64_t count;
  int top;
  /// The weight of the intensity in the detail. It covers the stack's terms that are linear in the
  /// intensity, which pass through the pyramid unchanged.
  float intensity_share;
  /// The coarsest level has no next level to subtract.
  bool is_last;
};

/// `own_blend(x, intensity, span)` blends the fine level.
template <bool Streams, class OwnBlend>
HWY_FLATTEN void write_detail(const DetailRows rows, const OwnBlend own_blend) {
  const Floats coarse_share = splat(rows.is_last ? 0 : -1.0F / 16);
  for (std::int64_t x = 0; x < rows.count; x += 2 * float_lanes) {
    const Quad intensity = Quad::from(rows.fine, x, float_lanes);
    const LevelSpan span(intensity, rows.top);
    const Quad own = own_blend(x, intensity, span);
    const Quad coarse = zip(blend(unzip(intensity), span, [&](int k) {
      return expand(Quad::from(rows.coarse, (1 + k) * rows.coarse_pitch + x / 2, 1));
    }));
    for (int i = 0; i < 4; ++i) {
      const Floats detail = hn::MulAdd(coarse[i], coarse_share, own[i]);
      put<Streams>(hn::MulAdd(intensity[i], splat(rows.intensity_share), detail),
                   rows.to[i / 2] + x + i % 2 * float_lanes);
    }
  }
}

}  // namespace pixbench::HWY_NAMESPACE::laplacian
HWY_AFTER_NAMESPACE();

#endif
