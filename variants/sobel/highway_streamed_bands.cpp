// Sobel is memory-bound. Both gradients are therefore computed in one pass, and a large output is
// written with streaming stores of whole cache lines.

#include <array>
#include <cstring>

#include "suites/sobel.h"
#include "variants/highway_support.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/sobel/highway_streamed_bands.cpp"
#include <hwy/foreach_target.h>

#include "variants/highway_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

/// Each input row's two horizontal sums serve up to three of the band's rows.
template <class T, int Height>
struct Band {
  using Gradient = std::conditional_t<std::is_same_v<T, float>, float, std::int16_t>;
  /// The number of output pixels in one cache line.
  static constexpr std::int64_t step = cache_line_bytes / sizeof(Gradient);
  using Padded = std::array<std::array<T, step + 2>, Height + 2>;

  std::array<const T*, Height + 2> from;
  std::array<Gradient*, Height> dx, dy;

  Band(const ConstView& input, Outputs outputs, std::int64_t y, std::int64_t plane) {
    for (int j = 0; j < Height + 2; ++j)
      from[j] = input.row<T>(std::clamp<std::int64_t>(y + j - 1, 0, input.height - 1), plane);
    for (int j = 0; j < Height; ++j) {
      dx[j] = outputs[0].row<Gradient>(y + j, plane);
      dy[j] = outputs[1].row<Gradient>(y + j, plane);
    }
  }

  template <Stores Kind>
  HWY_FLATTEN void filter(std::int64_t width, std::int64_t ahead_bytes) const {
    constexpr bool streams = Kind == Stores::streamed;
    if (width <= step) return filter_narrow(width);
    // A row's first and last cache lines are computed from padded copies, since no pixel outside
    // the view may be read. The copies are made well before they are used, to avoid
    // store-forwarding stalls.
    Padded left, right;
    for (int j = 0; j < Height + 2; ++j) {
      std::memcpy(&left[j][1], from[j], (step + 1) * sizeof(T));
      left[j].front() = from[j][0];
      std::memcpy(&right[j][0], from[j] + width - step - 1, (step + 1) * sizeof(T));
      right[j].back() = from[j][width - 1];
    }
    for (std::int64_t x = step; x + step < width; x += step) {
      for (int j = 2; Kind != Stores::cached && j < Height + 2; ++j)
        prefetch_far(from[j] + x, ahead_bytes);
      for (int j = 0; Kind == Stores::prefetched && j < Height; ++j) {
        prefetch_near(dx[j] + x, 4 * cache_line_bytes);
        prefetch_near(dy[j] + x, 4 * cache_line_bytes);
      }
      filter_line<streams>([&](int j) { return from[j] + x - 1; }, x);
    }
    filter_line<streams>([&](int j) { return left[j].data(); }, 0);
    const auto last = [&](int j) { return right[j].data(); };
    // NOLINTNEXTLINE(bugprone-branch-clone): they are alike only where nothing is streamed.
    width % step == 0 ? filter_line<streams>(last, width - step)
                      : filter_line<false>(last, width - step);
  }

  void filter_narrow(std::int64_t width) const {
    Padded padded;
    std::array<std::array<Gradient, step>, Height> dx_lines, dy_lines;
    Band lines = *this;
    for (int j = 0; j < Height + 2; ++j) {
      for (std::int64_t i = 0; i < step + 2; ++i)
        padded[j][i] = from[j][std::clamp<std::int64_t>(i - 1, 0, width - 1)];
    }
    for (int j = 0; j < Height; ++j) {
      lines.dx[j] = dx_lines[j].data();
      lines.dy[j] = dy_lines[j].data();
    }
    lines.filter_line<false>([&](int j) { return padded[j].data(); }, 0);
    for (int j = 0; j < Height; ++j) {
      std::copy_n(lines.dx[j], width, dx[j]);
      std::copy_n(lines.dy[j], width, dy[j]);
    }
  }

  /// Computes one cache line of each output row. `row(j)` points to the input pixel just left of
  /// that line.
  template <bool Streams, class Row>
  HWY_INLINE void filter_line(Row row, std::int64_t x) const {
    const hn::ScalableTag<Gradient> tag;
    using V = hn::Vec<decltype(tag)>;
    constexpr std::int64_t lanes = HWY_LANES(Gradient);
    constexpr int vectors = step / lanes;
    const auto widen = [&](const T* pixels) {
      if constexpr (std::is_same_v<T, float>) {
        return load(pixels);
      } else {
        return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<T, decltype(tag)>(), pixels));
      }
    };
    V across[Height + 2][vectors];
    V smooth[Height + 2][vectors];
#pragma GCC unroll 10
    for (int j = 0; j < Height + 2; ++j) {
      for (int i = 0; i < vectors; ++i) {
        const T* pixels = row(j) + i * lanes;
        const V left = widen(pixels), middle = widen(pixels + 1), right = widen(pixels + 2);
        across[j][i] = right - left;
        smooth[j][i] = (left + right) + (middle + middle);
      }
      if (j < 2) continue;
      for (int i = 0; i < vectors; ++i)
        put<Streams>((across[j - 2][i] + across[j - 1][i]) + (across[j - 1][i] + across[j][i]),
                     dx[j - 2] + x + i * lanes);
      for (int i = 0; i < vectors; ++i)
        put<Streams>(smooth[j][i] - smooth[j - 2][i], dy[j - 2] + x + i * lanes);
    }
  }
};

template <class T, int Height, Stores Kind>
void filter_image(const ConstView& input, Outputs outputs, Context& context) {
  const std::int64_t bands = ceil_div(input.height, Height);
  const std::int64_t ahead_bytes = Height * input.row_stride * std::int64_t{sizeof(T)};
  in_runs(
      bands * input.planes, 2 * outputs[0].shape().bytes(), context,
      [&](std::int64_t begin, std::int64_t end, int /*thread*/) {
        for (std::int64_t band = begin; band < end; ++band) {
          const std::int64_t plane = band / bands;
          std::int64_t y = band % bands * Height;
          if (y + Height <= input.height) {
            Band<T, Height>(input, outputs, y, plane)
                .template filter<Kind>(input.width, ahead_bytes);
            continue;
          }
          for (; y < input.height; ++y)
            Band<T, 1>(input, outputs, y, plane).template filter<Stores::cached>(input.width, 0);
        }
        if (Kind == Stores::streamed) hwy::FlushStream();
      });
}

template <class T>
void filter(Inputs inputs, Outputs outputs, Context& context) {
  switch (stores_for(outputs)) {
    case Stores::cached:
      return filter_image<T, 4, Stores::cached>(inputs[0], outputs, context);
    // Larger outputs use shorter bands, because memory is faster with few concurrent streams.
    case Stores::prefetched:
      return filter_image<T, 2, Stores::prefetched>(inputs[0], outputs, context);
    case Stores::streamed:
      return filter_image<T, 2, Stores::streamed>(inputs[0], outputs, context);
  }
}

Kernel streamed_bands(PixelType type) {
  return type == PixelType::u8 ? filter<std::uint8_t> : filter<float>;
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    sobel_suite(),
    {.name = "streamed_bands",
     .idea = "Both gradients in one pass, with large outputs streamed in whole cache lines.",
     .prepare = [](const Shapes& shapes, const NoParams& /*params*/, Context& context) -> Prepared {
       return PIXBENCH_FOR_ISA(context, streamed_bands)(shapes.type);
     }});

}  // namespace pixbench
#endif
