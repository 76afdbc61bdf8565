// The median by compiled min/max networks. Lanes hold consecutive pixels of a row, so one row of
// the windows is a few unaligned loads. The kernel moves down a band in columns one vector wide. It
// sorts each window row once and merges each pair of rows once. From those it computes a tile of
// vertically adjacent medians at a time.

#include <cstring>

#include "variants/knob_trials.h"
#include "variants/median/highway_methods.h"
#include "variants/median/networks/line_tile.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/median/highway_tiled_network.cpp"
#include <hwy/foreach_target.h>

#include "variants/median/highway_keys-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

template <class T, int R>
class BandFilter {
 public:
  static constexpr int windows = networks::windows_for(R);
  /// Radius 1 is memory-bound, and is faster with few rows in flight. Larger radii use tall bands,
  /// so that fewer rows are sorted twice.
  static constexpr int band_rows = R == 1 ? 4 : 32;
  static constexpr int lanes = HWY_LANES(T);

  [[nodiscard]] static std::int64_t scratch_bytes() { return 0; }

  /// A thread takes several short bands at once, so that it prefetches rows that it will use
  /// itself.
  static constexpr int block_rows = 32;

  /// Only radius 1 has a choice of stores, and only the larger radii have one of the height.
  Stores stores = Stores::prefetched;
  int band_height = band_rows;

  void operator()(const ConstView& input, const View& output, const Block& block) const {
    for (int y = 0; y < block.height; y += band_height)
      filter_band(
          input, output,
          {0, block.y + y, block.plane, block.width, std::min(band_height, block.height - y)});
    if (stores == Stores::streamed) hwy::FlushStream();
  }

  void filter_band(const ConstView& input, const View& output, const Block& band) const {
    // Hardware prefetchers cannot track this many short rows. Radius 1 is so fast that it must
    // prefetch a whole band ahead.
    Rows rows{.ahead_bytes = R == 1 ? band_rows * input.row_stride * std::int64_t{sizeof(T)} : 192};
    for (int j = 0; j < line_count; ++j)
      rows.from[j] =
          input.row<T>(std::clamp<std::int64_t>(band.y + j - R, 0, input.height - 1), band.plane);
    for (int j = 0; j < band.height; ++j) rows.to[j] = output.row<T>(band.y + j, band.plane);

    if (input.width < lanes + 2 * R || lanes < R) {
      for (std::int64_t x = 0; x < input.width; x += lanes) {
        if (x >= R && x + lanes + R <= input.width) {
          filter_inside(rows, x, x, band.height);
        } else {
          filter_padded(input, output, band, x);
        }
      }
      return;
    }
    // The last vectors overlap the ones before.
    const std::int64_t last_inside = input.width - lanes - R;
    filter_at_edge<true>(rows, 0, band.height);
    std::int64_t x = lanes;
    if constexpr (R == 1) {
      if (stores == Stores::streamed && has_aligned_rows(output) && band.height == band_rows) {
        x = filter_inside(rows, x, std::min(last_inside, line - 1), band.height);
        x = stream_inside(rows, x, last_inside);
      } else if (stores == Stores::cached) {
        x = filter_inside<false>(rows, x, last_inside, band.height);
      }
    }
    x = filter_inside(rows, x, last_inside, band.height);
    if (x < input.width - lanes) filter_inside(rows, last_inside, last_inside, band.height);
    filter_at_edge<false>(rows, input.width - lanes, band.height);
  }

 private:
  static constexpr int side = 2 * R + 1;
  static constexpr int line_count = band_rows + 2 * R;
  static constexpr int tile_lines = windows + 2 * R;
  using Key = std::conditional_t<R == 1, T, KeyOf<T>>;
  using V = hn::Vec<hn::ScalableTag<Key>>;

  struct Rows {
    std::array<const T*, line_count> from{};
    std::array<T*, band_rows> to{};
    /// The prefetch distance.
    std::int64_t ahead_bytes = 0;
  };

  using Padded = std::array<std::array<T, lanes + 2 * R>, line_count>;

  static constexpr std::int64_t line = cache_line_bytes / sizeof(T);

  /// Filters a few cache lines into a buffer, and streams them to one row after another. `x` must
  /// start a line. Returns the start of the next vector.
  HWY_NOINLINE HWY_FLATTEN static std::int64_t stream_inside(const Rows rows, std::int64_t x,
                                                             std::int64_t last) {
    constexpr std::int64_t longest = streamed_burst_lines * line;
    alignas(cache_line_bytes) std::array<std::array<T, longest>, band_rows> medians;
    for (std::int64_t burst = 0; x + line - lanes <= last; x += burst) {
      burst = std::min(longest, (last + lanes - x) / line * line);
      Rows part;
      for (int j = 0; j < line_count; ++j) part.from[j] = rows.from[j] + x;
      for (int j = 0; j < band_rows; ++j) part.to[j] = medians[j].data();
      filter_vectors<false>(part, 0, burst - lanes, band_rows);
      for (int j = 0; j < band_rows; ++j) {
        for (std::int64_t at = 0; at < burst; at += line) {
          prefetch_far(part.from[j + 2] + at, rows.ahead_bytes);
          for (std::int64_t i = 0; i < line; i += lanes)
            put<true>(hn::Load(hn::ScalableTag<T>(), &medians[j][at + i]), rows.to[j] + x + at + i);
        }
      }
    }
    return x;
  }

  /// The first or the last vector goes through a padded copy, since no pixel outside the views may
  /// be touched.
  template <bool AtLeft>
  static void filter_at_edge(Rows rows, std::int64_t x, int height) {
    Padded padded;
    for (int j = 0; j < line_count; ++j) {
      const T* pixels = rows.from[j] + x;
      std::memcpy(&padded[j][AtLeft ? R : 0], AtLeft ? pixels : pixels - R,
                  (lanes + R) * sizeof(T));
      std::fill_n(&padded[j][AtLeft ? 0 : lanes + R], R, pixels[AtLeft ? 0 : lanes - 1]);
      rows.from[j] = &padded[j][R];
    }
    for (int j = 0; j < height; ++j) rows.to[j] += x;
    filter_inside(rows, 0, 0, height);
  }

  /// Is slower than `filter_at_edge`, but also handles windows that cross both edges, and vectors
  /// other than the first and last whose windows cross an edge.
  static void filter_padded(const ConstView& input, const View& output, const Block& band,
                            std::int64_t x) {
    Padded padded;
    std::array<std::array<T, lanes>, band_rows> medians;
    Rows rows;
    for (int j = 0; j < line_count; ++j) {
      copy_extended_row(input, x - R, band.y + j - R, band.plane, lanes + 2 * R, padded[j].data());
      rows.from[j] = &padded[j][R];
    }
    for (int j = 0; j < band_rows; ++j) rows.to[j] = medians[j].data();
    filter_inside(rows, 0, 0, band.height);
    for (int j = 0; j < band.height; ++j)
      std::copy_n(medians[j].data(), std::min<std::int64_t>(lanes, output.width - x),
                  output.row<T>(band.y + j, band.plane) + x);
  }

  /// Filters the vectors that start at `x` through `last`. Returns the start of the next vector.
  template <bool Prefetches = true>
  HWY_NOINLINE HWY_FLATTEN static std::int64_t filter_inside(const Rows rows, std::int64_t x,
                                                             std::int64_t last, int height) {
    return filter_vectors<Prefetches>(rows, x, last, height);
  }

  template <bool Prefetches>
  static HWY_INLINE std::int64_t filter_vectors(const Rows& rows, std::int64_t x, std::int64_t last,
                                                int height) {
    for (; x <= last; x += lanes) {
      V lines[line_count][side];
      V pairs[line_count / 2][2 * side];
      const auto sort_line = [&](int j) {
        const T* pixels = rows.from[j] + x - R;
        if (Prefetches && (R > 1 || j >= 2)) prefetch_near(pixels, rows.ahead_bytes);
        run_network(
            networks::SortLine<R>(), [&](int i) { return load_keys<Key>(pixels + i); },
            [&](int i, V value) { lines[j][i] = value; });
      };
      // Pair p is lines 2p + 1 and 2p + 2. A tile also needs the line after its last pair, so that
      // is sorted here too.
      const auto add_pair = [&](int pair) {
        sort_line(2 * pair + 2);
        run_network(
            networks::MergeLines<R>(),
            [&](int i) { return lines[2 * pair + 1 + i / side][i % side]; },
            [&](int i, V value) { pairs[pair][i] = value; });
        sort_line(2 * pair + 3);
      };
      const auto finish_tile = [&](int y) {
        run_network(
            networks::FinishTile<R, windows>(),
            [&](int i) {
              const int in_pairs = i - tile_lines * side;
              return in_pairs < 0 ? lines[y + i / side][i % side]
                                  : pairs[y / 2 + in_pairs / (2 * side)][in_pairs % (2 * side)];
            },
            [&](int j, V median) {
              if (y + j >= height) return;
              if (Prefetches) prefetch_near(rows.to[y + j] + x, rows.ahead_bytes);
              hn::StoreU(pixels_from<T>(median), hn::ScalableTag<T>(), rows.to[y + j] + x);
            });
      };

      if constexpr (R == 1) {
        sort_line(0), sort_line(1), add_pair(0), finish_tile(0), add_pair(1), finish_tile(2);
      } else {
#pragma GCC unroll 1
        for (int j = 0; j < 2; ++j) sort_line(j);
        for (int y = 0, pair = 0; y < height; y += windows) {
#pragma GCC unroll 1
          for (; 2 * pair + 2 < y + tile_lines; ++pair) add_pair(pair);
          finish_tile(y);
        }
      }
    }
    return x;
  }
};

template <class T>
struct RowCopier {
  [[nodiscard]] static std::int64_t scratch_bytes() { return 0; }

  void operator()(const ConstView& input, const View& output, const Block& band) const {
    for (std::int64_t y = band.y; y < band.y + band.height; ++y)
      std::copy_n(input.row<T>(y, band.plane), input.width, output.row<T>(y, band.plane));
  }
};

template <class T, int R = networks::largest_compiled_radius>
Kernel kernel_for(const Shapes& shapes, int radius, Context& context) {
  const Shape& image = shapes.inputs[0];
  const auto width = static_cast<int>(image.width);
  if constexpr (R == 0) {
    return block_by_block({image, width, 16}, RowCopier<T>(), context);
  } else {
    if (radius < R) return kernel_for<T, R - 1>(shapes, radius, context);
    using Filter = BandFilter<T, R>;
    context.set_counter("min_max_per_pixel",
                        networks::LineTile(R, Filter::windows).operations_per_pixel());
    const auto make = [&](const KnobValues& knobs) {
      const Filter filter = R == 1 ? Filter{.stores = stores_named(knobs.at("stores"))}
                                   : Filter{.band_height = std::stoi(knobs.at("band_height"))};
      return block_by_block({image, width, Filter::block_rows}, filter, context);
    };
    // From radius 3 on, the arithmetic decides, and a trial would take long.
    if (R > 2) return make({{"band_height", context.knob("band_height", "32")}});
    // This kernel has more arithmetic than a copy, so streaming pays only on larger outputs.
    const bool streams = image.bytes() >= 24 << 20 && has_whole_lines(image);
    return KnobTrials(shapes, context,
                      {{"stores", streams ? "streamed" : "prefetched"}, {"band_height", "32"}},
                      make)
        .choose({R == 1 ? "stores" : "band_height"});
  }
}

Kernel tiled_network(const Shapes& shapes, int radius, Context& context) {
  return with_sample_type(shapes.type,
                          [&]<class T>(T) { return kernel_for<T>(shapes, radius, context); });
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

Prepared prepare_tiled_network(const Shapes& shapes, const MedianParams& params, Context& context) {
  if (params.radius > networks::largest_compiled_radius)
    return Decline{"compiled only up to radius " +
                   std::to_string(networks::largest_compiled_radius)};
  return PIXBENCH_FOR_ISA(context, tiled_network)(shapes, params.radius, context);
}

std::vector<Knob> tiled_network_knobs() {
  return {stores_knob(", at radius 1; only aligned rows are streamed"),
          {"band_height", {8, 16, 32}, "the rows that are computed together, from radius 2"}};
}

static const Registration registration = register_highway_variant(
    median_suite(),
    {.name = "tiled_network",
     .idea = "Compiled min/max networks, which share sorted rows and their merges between outputs.",
     .prepare = prepare_tiled_network,
     .knobs = tiled_network_knobs()});

}  // namespace pixbench
#endif
