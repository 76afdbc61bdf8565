// Sobel is memory-bound. Both gradients are therefore computed in one pass, and a large output is
// written with streaming stores of whole cache lines. Those go to one row at a time in bursts of
// several lines, because a line for each of several rows in turn is very slow on AMD's cores.

#include <array>
#include <cstring>

#include "suites/sobel.h"
#include "variants/highway_support.h"
#include "variants/knob_trials.h"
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
  using Tag = hn::ScalableTag<Gradient>;
  using V = hn::Vec<Tag>;
  static constexpr std::int64_t lanes = HWY_LANES(Gradient);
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
    // The first and the last line may be partial, so that all those between are aligned.
    const std::int64_t head = streams ? pixels_before_line(dx[0] + 1) + 1 : step;
    std::int64_t x = head;
    if constexpr (streams) x = stream_lines(x, width, ahead_bytes);
    for (; !streams && x + step < width; x += step) {
      for (int j = 2; Kind == Stores::prefetched && j < Height + 2; ++j) {
        prefetch_far(from[j] + x, ahead_bytes);
        prefetch_near(dx[j - 2] + x, 4 * cache_line_bytes);
        prefetch_near(dy[j - 2] + x, 4 * cache_line_bytes);
      }
      filter_line<false>([&](int j) { return from[j] + x - 1; }, x);
    }
    filter_edge<streams>(left, 0, 0, head);
    filter_edge<streams>(right, width - step, x, width);
  }

  /// Computes the line that starts at `x`. Only the pixels from `begin` to `end` are still needed.
  template <bool Streams>
  HWY_INLINE void filter_edge(const Padded& padded, std::int64_t x, std::int64_t begin,
                              std::int64_t end) const {
    // A plain store to a line that is also streamed would have to fetch it back from memory.
    if (Streams && end - begin < step) return filter_part(padded, x, begin, end);
    filter_line<Streams>([&](int j) { return padded[j].data(); }, x);
  }

  HWY_NOINLINE void filter_part(const Padded& padded, std::int64_t x, std::int64_t begin,
                                std::int64_t end) const {
    std::array<std::array<Gradient, step>, Height> dx_lines, dy_lines;
    Band lines = *this;
    for (int j = 0; j < Height; ++j) {
      lines.dx[j] = dx_lines[j].data();
      lines.dy[j] = dy_lines[j].data();
    }
    lines.filter_line<false>([&](int j) { return padded[j].data(); }, 0);
    for (int j = 0; j < Height; ++j) {
      std::copy_n(lines.dx[j] + (begin - x), end - begin, dx[j] + begin);
      std::copy_n(lines.dy[j] + (begin - x), end - begin, dy[j] + begin);
    }
  }

  void filter_narrow(std::int64_t width) const {
    Padded padded;
    for (int j = 0; j < Height + 2; ++j) {
      for (std::int64_t i = 0; i < step + 2; ++i)
        padded[j][i] = from[j][std::clamp<std::int64_t>(i - 1, 0, width - 1)];
    }
    filter_part(padded, 0, 0, width);
  }

  /// Streams a burst of dx as it is computed, and keeps dy in a buffer until then. It starts at `x`
  /// and leaves the row's last line. Returns the start of that line.
  HWY_INLINE std::int64_t stream_lines(std::int64_t x, std::int64_t width,
                                       std::int64_t ahead_bytes) const {
    static_assert(Height == 1);
    Gradient* const to_dx = dx[0];
    Gradient* const to_dy = dy[0];
    const std::array rows = from;
    const std::int64_t end = x + (width - 1 - x) / step * step;
    alignas(cache_line_bytes) std::array<Gradient, streamed_burst_lines * step> downs;
    for (; x < end; x += std::ssize(downs)) {
      const std::int64_t count = std::min(std::ssize(downs), end - x);
      for (std::int64_t line = 0; line < count; line += step) {
        prefetch_far(rows[2] + x + line, ahead_bytes);
#pragma GCC unroll 4
        for (std::int64_t i = 0; i < step; i += lanes) {
          const auto pixel = [&](int across, int down) {
            return widen(rows[down] + x + line + i + across - 1);
          };
          const V falling = pixel(2, 2) - pixel(0, 0), rising = pixel(2, 0) - pixel(0, 2);
          const V across = pixel(2, 1) - pixel(0, 1), down = pixel(1, 2) - pixel(1, 0);
          put<true>((falling + rising) + (across + across), to_dx + x + line + i);
          hn::Store((falling - rising) + (down + down), Tag(), &downs[line + i]);
        }
      }
      for (std::int64_t i = 0; i < count; i += lanes)
        put<true>(hn::Load(Tag(), &downs[i]), to_dy + x + i);
    }
    return end;
  }

  static HWY_INLINE V widen(const T* pixels) {
    if constexpr (std::is_same_v<T, float>) {
      return load(pixels);
    } else {
      return hn::PromoteTo(Tag(), hn::LoadU(hn::Rebind<T, Tag>(), pixels));
    }
  }

  /// Computes one cache line of each output row. `row(j)` points to the input pixel just left of
  /// that line.
  template <bool Streams, class Row>
  HWY_INLINE void filter_line(Row row, std::int64_t x) const {
    constexpr int vectors = step / lanes;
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
void filter_image(Inputs inputs, Outputs outputs, Context& context) {
  const ConstView& input = inputs[0];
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

/// Streaming needs both gradients' rows to start at the same place in a cache line.
template <class T>
void stream_image(Inputs inputs, Outputs outputs, Context& context) {
  const View& dx = outputs[0];
  const View& dy = outputs[1];
  const bool are_alike = pixels_before_line(dx.raw_row(0)) == pixels_before_line(dy.raw_row(0)) &&
                         dx.row_stride == dy.row_stride && dx.plane_stride == dy.plane_stride;
  (are_alike ? filter_image<T, 1, Stores::streamed>
             : filter_image<T, 1, Stores::prefetched>)(inputs, outputs, context);
}

template <class T, int Height = 4>
Kernel kernel_for(const KnobValues& knobs) {
  if constexpr (Height > 1) {
    if (std::stoi(knobs.at("band_height")) < Height) return kernel_for<T, Height / 2>(knobs);
  }
  const Stores stores = stores_named(knobs.at("stores"));
  if (stores == Stores::streamed) return stream_image<T>;
  return stores == Stores::cached ? filter_image<T, Height, Stores::cached>
                                  : filter_image<T, Height, Stores::prefetched>;
}

Kernel streamed_bands(const Shapes& shapes, Context& context) {
  const std::string stores = usual_stores(shapes, context);
  // Tall bands share more sums, but memory is faster with few streams. Rows that lie a multiple of
  // 4 KB apart also compete for one set of the L1 cache.
  const bool rows_collide =
      shapes.outputs[0].width * pixel_bytes(shapes.outputs[0].type) % 4096 == 0;
  const char* height = stores == "streamed" && shapes.type == PixelType::f32 ? "2" : "4";
  if (rows_collide) height = "1";
  KnobTrials trials(shapes, context, {{"stores", stores}, {"band_height", height}},
                    shapes.type == PixelType::u8 ? kernel_for<std::uint8_t> : kernel_for<float>);
  if (trials.settle("stores") != "streamed") trials.settle("band_height");
  return trials.choose({});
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
       return PIXBENCH_FOR_ISA(context, streamed_bands)(shapes, context);
     },
     .knobs = {stores_knob(),
               {"band_height",
                {1, 2, 4},
                "the rows that are computed together, unless they are streamed"}}});

}  // namespace pixbench
#endif
