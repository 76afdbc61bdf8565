// A narrow Gaussian is applied as it is, to four rows at a time: first down the columns, straight
// from the input, and then along the rows. Pixels of equal weight are added before they are
// multiplied. A wide one is decimated, as axis_maps.h describes.

#include "variants/gaussian/axis_maps.h"
#include "variants/highway_support.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/gaussian/highway_direct_or_decimated.cpp"
#include <hwy/foreach_target.h>

#include "variants/highway_resample-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

using std::int64_t;

template <class T>
struct Arithmetic {
  using Lane = float;
  /// The weight of the tails that may be dropped. An f32 image can span twice its largest
  /// magnitude.
  static constexpr double spare_weight = std::is_integral_v<T> ? 4e-4 : 2e-4;
  static constexpr float rounding = rounding_offset<T>;

  static Lane weight(double value) { return static_cast<float>(value); }
  static HWY_INLINE Floats load(const T* from) { return load_pixels(from); }
  static HWY_INLINE Floats add_product(Floats a, Floats b, Floats sum) {
    return hn::MulAdd(a, b, sum);
  }
  template <bool Streams>
  static HWY_INLINE void store(Floats sums, T* to) {
    if constexpr (Streams) {
      put<true>(sums, to);
    } else {
      store_pixels(sums, to);
    }
  }
};

/// Bytes are summed in 16 bits, of which 6 are a fraction. All roundings add up to under 0.2, and
/// the dropped tails to under 0.75.
template <>
struct Arithmetic<std::uint8_t> {
  using Lane = std::int16_t;
  using V = hn::Vec<hn::ScalableTag<Lane>>;
  static constexpr hn::ScalableTag<Lane> tag{};
  static constexpr hn::Rebind<std::uint8_t, hn::ScalableTag<Lane>> bytes{};
  static constexpr double spare_weight = 1.4e-3;
  static constexpr Lane rounding = 32;

  static Lane weight(double value) {
    return static_cast<Lane>(std::min(32767L, std::lround(value * 32768)));
  }
  static HWY_INLINE V load(const std::uint8_t* from) {
    return hn::ShiftLeft<6>(hn::PromoteTo(tag, hn::LoadU(bytes, from)));
  }
  static HWY_INLINE V add_product(V a, V b, V sum) { return sum + hn::MulFixedPoint15(a, b); }
  template <bool Streams>
  static HWY_INLINE void store(V sums, std::uint8_t* to) {
    hn::StoreU(hn::DemoteTo(bytes, hn::ShiftRight<6>(sums)), bytes, to);
  }
};

/// Returns the weights from the centre outwards, without tails that weigh `spare` or less.
std::vector<double> half_of_weights(double sigma, double spare) {
  std::vector<double> weights = gaussian_weights(sigma);
  weights.erase(weights.begin(), weights.begin() + std::ssize(weights) / 2);
  double dropped = 0;
  for (; weights.size() > 2 && dropped + 2 * weights.back() <= spare; weights.pop_back())
    dropped += 2 * weights.back();
  for (double& weight : weights) weight /= 1 - dropped;
  return weights;
}

constexpr int largest_direct_radius = 11;

template <class T, int Radius>
class DirectBlur {
 public:
  DirectBlur(const std::vector<double>& weights, bool streams) : streams_(streams) {
    std::transform(weights.begin(), weights.end(), weights_.begin(), Math::weight);
  }

  void operator()(Inputs inputs, Outputs outputs, Context& context) const {
    const int64_t strips = ceil_div(inputs[0].height, height);
    in_runs(strips * inputs[0].planes, 8 * inputs[0].shape().pixels(), context,
            [&](int64_t begin, int64_t end, int /*thread*/) {
              for (int64_t strip = begin; strip < end; ++strip)
                blur_strip(inputs[0], outputs[0], strip % strips * height, strip / strips);
              hwy::FlushStream();
            });
  }

 private:
  using Math = Arithmetic<T>;
  using Lane = typename Math::Lane;
  using Tag = hn::ScalableTag<Lane>;
  using V = hn::Vec<Tag>;
  using Rows = std::array<const T*, 2 * Radius + 4>;
  static constexpr int height = 4;
  static constexpr int64_t lanes = HWY_LANES(Lane);
  static constexpr int64_t chunk = 2048 / sizeof(Lane);
  static constexpr int64_t margin = round_up(Radius, lanes);
  static constexpr int64_t pitch = chunk + 2 * margin + lanes;

  /// `tap(k)` returns the values at distance `k`.
  template <class Tap>
  HWY_INLINE V weighted_sum(Lane start, Tap tap) const {
    V sum = Math::add_product(tap(0), hn::Set(Tag(), weights_[0]), hn::Set(Tag(), start));
#pragma GCC unroll 16
    for (int k = 1; k <= Radius; ++k)
      sum = Math::add_product(tap(-k) + tap(k), hn::Set(Tag(), weights_[k]), sum);
    return sum;
  }

  /// Blurs one vector of each row. `row(j)` points to input row `j - Radius`.
  template <class Row>
  HWY_INLINE void blur_columns(Row row, Lane* to) const {
    V values[2 * Radius + height];
    V sums[height];
    const auto fetch = [&](int j) { values[j] = Math::load(row(j)); };
#pragma GCC unroll 4
    for (int j = 0; j < height; ++j) {
      fetch(Radius + j);
      sums[j] = Math::add_product(values[Radius + j], hn::Set(Tag(), weights_[0]), hn::Zero(Tag()));
    }
    // Going outwards keeps only two runs of four values alive.
#pragma GCC unroll 16
    for (int k = 1; k <= Radius; ++k) {
      fetch(Radius - k);
      fetch(Radius + height - 1 + k);
#pragma GCC unroll 4
      for (int j = 0; j < height; ++j)
        sums[j] = Math::add_product(values[Radius + j - k] + values[Radius + j + k],
                                    hn::Set(Tag(), weights_[k]), sums[j]);
    }
#pragma GCC unroll 4
    for (int j = 0; j < height; ++j) hn::StoreU(sums[j], Tag(), to + j * pitch);
  }

  HWY_NOINLINE HWY_FLATTEN void blur_columns(const Rows& rows, int64_t begin, int64_t end,
                                             Lane* to) const {
    const DirectBlur own = *this;
    if (end - begin < lanes) {
      T padded[2 * Radius + height][lanes] = {};
      for (std::size_t j = 0; j < rows.size(); ++j)
        std::copy(rows[j] + begin, rows[j] + end, padded[j]);
      Rows copies;
      std::copy(std::begin(padded), std::end(padded), copies.begin());
      return blur_columns(copies, 0, lanes, to);
    }
    for (int64_t start = begin; start < end; start += lanes) {
      const int64_t x = std::min(start, end - lanes);
      own.blur_columns([&](int j) { return rows[j] + x; }, to + (x - begin));
    }
  }

  /// It also prefetches `ahead`, which is the input that this row's turn in the next chunk needs.
  template <bool Streams>
  HWY_NOINLINE HWY_FLATTEN void blur_row(const Lane* from, int64_t width, T* to,
                                         const T* ahead) const {
    const DirectBlur own = *this;
    const auto sum_at = [&](int64_t x) {
      return own.weighted_sum(Math::rounding,
                              [&](int k) { return hn::LoadU(Tag(), from + x + k); });
    };
    int64_t x = 0;
    for (; x + lanes <= width; x += lanes) {
      prefetch_far(ahead, x * sizeof(T));
      Math::template store<Streams>(sum_at(x), to + x);
    }
    if (x == width) return;
    T rest[lanes];
    Math::template store<false>(sum_at(x), rest);
    std::copy_n(rest, width - x, to + x);
  }

  void blur_strip(const ConstView& input, const View& output, int64_t top, int64_t plane) const {
    const auto row = [&](int64_t y) {
      return input.row<T>(std::clamp<int64_t>(y, 0, input.height - 1), plane);
    };
    Rows rows;
    for (int j = 0; j < std::ssize(rows); ++j) rows[j] = row(top + j - Radius);
    alignas(cache_line_bytes) Lane sums[height * pitch];
    const bool streams = streams_ && has_aligned_rows(output);
    for (int64_t left = 0; left < input.width; left += chunk) {
      const int64_t width = std::min(chunk, input.width - left);
      const int64_t begin = std::max<int64_t>(left - margin, 0),
                    end = std::min(left + width + margin, input.width);
      blur_columns(rows, begin, end, sums + margin + (begin - left));
      for (int j = 0; j < std::min<int64_t>(height, input.height - top); ++j) {
        Lane* blurred = sums + j * pitch + margin;
        if (left == 0) std::fill_n(blurred - Radius, Radius, blurred[0]);
        if (end == input.width)
          std::fill_n(blurred + (end - left), lanes + margin - (end - left - width),
                      blurred[end - left - 1]);
        T* to = output.row<T>(top + j, plane) + left;
        const T* ahead = row(top + height + Radius + j) + left;
        if constexpr (std::is_same_v<T, float>) {
          if (streams) {
            blur_row<true>(blurred, width, to, ahead);
            continue;
          }
        }
        blur_row<false>(blurred, width, to, ahead);
      }
    }
  }

  std::array<Lane, Radius + 1> weights_{};
  bool streams_;
};

/// Only some radii are compiled. The others are padded with weights of zero.
template <class T, int Radius, int... Larger>
Kernel direct_blur(const std::vector<double>& weights, bool streams) {
  if constexpr (sizeof...(Larger) > 0) {
    if (std::ssize(weights) > Radius + 1) return direct_blur<T, Larger...>(weights, streams);
  }
  return DirectBlur<T, Radius>(weights, streams);
}

template <class T>
Kernel decimated_blur(const Shape& image, const Decimation& decimation, bool streams,
                      Context& context) {
  struct Passes {
    Shape kept;
    AlignedVector<float> pixels;
    Shrinker<T, float> shrink;
    Enlarger<float, T> enlarge;
  };
  const Shape kept{PixelType::f32, decimation.kept(image.width), decimation.kept(image.height),
                   image.planes};
  const auto passes =
      std::make_shared<Passes>(Passes{kept,
                                      AlignedVector<float>(kept.pixels()),
                                      {image, decimation.shrinking(image.width),
                                       decimation.shrinking(image.height), context.threads()},
                                      {image, decimation.enlarging(image.width),
                                       decimation.enlarging(image.height), streams, context}});
  return [passes](Inputs inputs, Outputs outputs, Context& on) {
    const View small = View::dense(passes->pixels.data(), passes->kept);
    passes->shrink(inputs[0], small, on);
    passes->enlarge(small, outputs[0], on);
  };
}

Kernel direct_or_decimated(const Shapes& shapes, const GaussianParams& params, Context& context) {
  const bool streams = wants_streaming(shapes.outputs[0], context);
  return with_sample_type(shapes.type, [&]<class T>(T) {
    if (const Decimation decimation(params.sigma); decimation.is_worthwhile())
      return decimated_blur<T>(shapes.inputs[0], decimation, streams, context);
    const std::vector<double> weights = half_of_weights(params.sigma, Arithmetic<T>::spare_weight);
    constexpr int at_sigma_1 = std::is_integral_v<T> ? 3 : 4, at_sigma_2 = sizeof(T) == 1 ? 6 : 7;
    return direct_blur<T, 2, at_sigma_1, at_sigma_2, largest_direct_radius>(weights, streams);
  });
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    gaussian_suite(),
    {.name = "direct_or_decimated",
     .idea = "Symmetric taps in registers for a narrow Gaussian, with bytes in 16 bits. A wide one "
             "is shrunk and enlarged again, at a cost that does not grow with sigma.",
     .prepare = [](const Shapes& shapes, const GaussianParams& params,
                   Context& context) -> Prepared {
       return PIXBENCH_FOR_ISA(context, direct_or_decimated)(shapes, params, context);
     },
     .knobs = {streaming_knob(), strip_width_knob()}});

}  // namespace pixbench
#endif
