// Vector code converts pixels to bin indices of the narrowest possible type, and a `Counter` counts
// the indices. Where no vector formula gives the exact bin, the pixel values themselves are
// counted, and their totals are added into bins afterwards.

#include <array>

#include "suites/histogram.h"
#include "variants/highway_support.h"
#include "variants/histogram/counters.h"
#include "variants/knob_trials.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/histogram/highway_narrow_indices.cpp"
#include <hwy/foreach_target.h>

#include "variants/highway_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

/// The bin of every value of an integer type.
std::vector<std::uint16_t> bins_by_value(int values, const HistogramParams& params) {
  const auto min = static_cast<std::int64_t>(params.min);
  const auto range = static_cast<std::int64_t>(params.max) - min;
  std::vector<std::uint16_t> bins(values);
  for (int value = 0; value < values; ++value)
    bins[value] = std::clamp<std::int64_t>((value - min) * params.bins / range, 0, params.bins - 1);
  return bins;
}

/// The narrowing saturates, which is harmless because every bin fits in `Index`.
template <class Index, class V>
HWY_INLINE void store_indices(V bins, Index* to) {
  const hn::Rebind<Index, hn::DFromV<V>> tag;
  if constexpr (sizeof(Index) == sizeof(hn::TFromV<V>)) {
    hn::StoreU(bins, tag, to);
  } else {
    hn::StoreU(hn::DemoteTo(tag, hn::BitCast(hn::RebindToSigned<hn::DFromV<V>>(), bins)), tag, to);
  }
}

struct FloatBins {
  using Pixel = float;
  float min, scale, last;

  HWY_INLINE Ints operator()(const float* pixels) const {
    const Floats bin = (load(pixels) - splat(min)) * splat(scale);
    // NaN fails the comparison, and so counts in bin 0.
    return truncate(hn::IfThenElseZero(bin > splat(0), hn::Min(bin, splat(last))));
  }
};

/// Computes bins with a 16-bit multiplication. That is exact only for some ranges, such as those
/// whose width is a power of two.
struct ScaledBins {
  using Pixel = std::uint16_t;
  Pixel min, scale, last;

  explicit ScaledBins(const HistogramParams& params)
      : min(static_cast<Pixel>(std::clamp(params.min, 0.0, 65535.0))),
        scale(static_cast<Pixel>(
            std::min(65536.0 * params.bins / (params.max - params.min), 65535.0))),
        last(static_cast<Pixel>(params.bins - 1)) {}

  HWY_INLINE auto operator()(const Pixel* pixels) const {
    const hn::ScalableTag<Pixel> tag;
    const auto above = hn::SaturatedSub(hn::LoadU(tag, pixels), hn::Set(tag, min));
    return hn::Min(hn::MulHigh(above, hn::Set(tag, scale)), hn::Set(tag, last));
  }

  [[nodiscard]] bool gives(const std::vector<std::uint16_t>& bins) const {
    for (std::int64_t value = 0; value < std::ssize(bins); ++value) {
      if (std::min<std::int64_t>(std::max<std::int64_t>(value - min, 0) * scale >> 16, last) !=
          bins[value])
        return false;
    }
    return true;
  }
};

template <class T>
struct OwnIndex {
  using Pixel = T;
};

template <class Index, class Bins>
void count_pixels(const Bins bins, const typename Bins::Pixel* pixels, std::int64_t count,
                  Counter<Index>& counter) {
  using Pixel = typename Bins::Pixel;
  if constexpr (std::is_same_v<Bins, OwnIndex<Pixel>>) {
    counter.add(pixels, count);
  } else {
    constexpr std::int64_t lanes = HWY_LANES(Pixel);
    constexpr std::int64_t batch = 4096 / sizeof(Pixel);
    alignas(cache_line_bytes) std::array<Index, batch> indices;
    for (; count > 0; count -= batch, pixels += batch) {
      const std::int64_t length = std::min(batch, count);
      std::int64_t x = 0;
      for (; x + lanes <= length; x += lanes) {
        prefetch_far(pixels + x, 2 * batch * sizeof(Pixel));
        store_indices(bins(pixels + x), &indices[x]);
      }
      if (x < length) {
        std::array<Pixel, lanes> tail{};
        std::copy(pixels + x, pixels + length, tail.data());
        store_indices(bins(tail.data()), &indices[x]);
      }
      counter.add(indices.data(), length);
      if (count <= batch) break;
    }
  }
}

/// `kind` is a value of the knob `counter`. Tables stand in for a kind that cannot be had.
template <class Index>
std::unique_ptr<Counter<Index>> make_counter(const std::string& kind, int size) {
  if constexpr (sizeof(Index) == 1) {
    if (kind == "pairs") return make_pair_counter();
    if (HWY_TARGET == HWY_AVX3 && kind == "bits") {
      if (auto counter = make_bit_counter()) return counter;
    }
  }
  return make_table_counter<Index>(size);
}

/// `fold` maps each index to its bin. It is empty if the indices are already bins.
template <class Index, class Bins>
Kernel kernel_for(const Bins& bins, const std::vector<std::uint16_t>& fold, int bin_count,
                  const std::string& counter, Context& context) {
  struct Share {
    std::unique_ptr<Counter<Index>> counter;
    bool used = false;
  };
  const int size = sizeof(Index) == 1
                       ? 256
                       : std::max(static_cast<int>(fold.size()), fold.empty() ? bin_count : 0);
  const auto shares = std::make_shared<std::vector<Share>>(context.threads());
  for (Share& share : *shares) share.counter = make_counter<Index>(counter, size);
  return [=, totals = std::vector<std::uint32_t>(size)](Inputs inputs, Outputs outputs,
                                                        Context& on) mutable {
    const ConstView& input = inputs[0];
    const std::int64_t pixels = input.width * input.height;
    // Rows without padding are one long row.
    const std::int64_t width = input.row_stride == input.width ? pixels : input.width;
    for (std::int64_t plane = 0; plane < input.planes; ++plane) {
      in_runs(pixels, input.height * input.row_bytes(), on,
              [&](std::int64_t begin, std::int64_t end, int thread) {
                Share& share = (*shares)[thread];
                share.used = true;
                for (std::int64_t count = 0; begin < end; begin += count) {
                  count = std::min(width - begin % width, end - begin);
                  count_pixels(
                      bins, input.row<typename Bins::Pixel>(begin / width, plane) + begin % width,
                      count, *share.counter);
                }
              });
      std::fill(totals.begin(), totals.end(), 0);
      for (Share& share : *shares) {
        if (std::exchange(share.used, false)) share.counter->drain(totals.data());
      }
      auto* counts = outputs[0].row<std::uint32_t>(0, plane);
      if (fold.empty()) {
        std::copy_n(totals.data(), bin_count, counts);
      } else {
        std::fill_n(counts, bin_count, 0);
        for (int index = 0; index < size; ++index) counts[fold[index]] += totals[index];
      }
    }
  };
}

template <class Bins>
Kernel by_bytes(const Bins& bins, const std::vector<std::uint16_t>& fold, int bin_count,
                const Shapes& shapes, Context& context) {
  const auto make = [&](const KnobValues& knobs) {
    return kernel_for<std::uint8_t>(bins, fold, bin_count, knobs.at("counter"), context);
  };
  // Pairs are quick on noise only if the L2 cache is, so they are chosen by trial alone.
  const bool has_bits = HWY_TARGET == HWY_AVX3 && make_bit_counter() != nullptr;
  return KnobTrials(shapes, context, {{"counter", has_bits ? "bits" : "tables"}}, make)
      .choose({"counter"});
}

template <class Bins>
Kernel by_formula(const Bins& bins, int bin_count, const Shapes& shapes, Context& context) {
  return bin_count <= 256 ? by_bytes(bins, {}, bin_count, shapes, context)
                          : kernel_for<std::uint16_t>(bins, {}, bin_count, "tables", context);
}

Kernel narrow_indices(const Shapes& shapes, const HistogramParams& params, Context& context) {
  if (shapes.type == PixelType::f32) {
    return by_formula(FloatBins{static_cast<float>(params.min),
                                static_cast<float>(params.bins / (params.max - params.min)),
                                static_cast<float>(params.bins - 1)},
                      params.bins, shapes, context);
  }
  if (shapes.type == PixelType::u8)
    return by_bytes(OwnIndex<std::uint8_t>(), bins_by_value(256, params), params.bins, shapes,
                    context);
  const std::vector<std::uint16_t> fold = bins_by_value(65536, params);
  if (const ScaledBins scaled(params); scaled.gives(fold))
    return by_formula(scaled, params.bins, shapes, context);
  return kernel_for<std::uint16_t>(OwnIndex<std::uint16_t>(), fold, params.bins, "tables", context);
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    histogram_suite(),
    {.name = "narrow_indices",
     .idea = "Vectors turn pixels into narrow indices, counted in several "
             "tables, in pairs or, with AVX-512, by carry-save adders.",
     .prepare = [](const Shapes& shapes, const HistogramParams& params, Context& context)
         -> Prepared { return PIXBENCH_FOR_ISA(context, narrow_indices)(shapes, params, context); },
     .knobs = {{"counter",
                {"tables", "pairs", "bits"},
                "how up to 256 bins are counted; without AVX-512 VBMI2, bits are tables"}}});

}  // namespace pixbench
#endif
