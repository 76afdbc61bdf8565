// A stencil that reaches only the six nearest neighbours, as a Laplacian does. With the taps known
// at compile time, the loop has nothing to do but load, multiply and store. It computes several
// planes in turn from the same rows, so that fewer rows come from the L2 cache.

#include <array>
#include <cstdlib>

#include "variants/knob_trials.h"
#include "variants/stencil/highway_march.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/stencil/highway_seven_points.cpp"
#include <hwy/foreach_target.h>

#include "variants/highway_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

using std::int64_t;

constexpr int64_t line_floats = cache_line_bytes / sizeof(float);

/// The order is the centre, and then the lower and the higher neighbour along x, y and z.
using Weights = std::array<float, 7>;

template <int Taps, Stores Kind>
class RowFilter {
 public:
  RowFilter(const Weights& weights, const ConstView& input, int64_t y, int64_t z)
      : weights_(weights), width_(input.width) {
    const auto nearest_row = [&](int64_t down, int64_t deeper) {
      return input.row<float>(std::clamp<int64_t>(y + down, 0, input.height - 1),
                              std::clamp<int64_t>(z + deeper, 0, input.planes - 1));
    };
    rows_ = {nearest_row(0, 0), nearest_row(-1, 0), nearest_row(1, 0), nearest_row(0, -1),
             nearest_row(0, 1)};
  }

  /// `ahead` is a row to prefetch.
  HWY_INLINE void write(float* to, const float* ahead) const {
    constexpr bool streams = Kind == Stores::streamed;
    const int64_t head = streams ? pixels_before_line(to) : 0;
    if (head > 0) write_part(to, 0, 0, head);
    int64_t x = head;
    for (; x + line_floats <= width_; x += line_floats) {
      prefetch_far(ahead + x);
      if (Kind == Stores::prefetched) prefetch_near(to + x, 8 * cache_line_bytes);
      write_line<streams>(to + x, x);
    }
    if (x < width_) write_part(to, width_ - line_floats, x, width_);
  }

 private:
  /// Computes the line that starts at `x`, and writes only the pixels from `begin` to `end`.
  void write_part(float* to, int64_t x, int64_t begin, int64_t end) const {
    if (Kind != Stores::streamed) return write_line<false>(to + x, x);
    // A plain store to a line that is also streamed would have to fetch it back from memory.
    std::array<float, line_floats> line;
    write_line<false>(line.data(), x);
    std::copy_n(&line[begin - x], end - begin, to + begin);
  }

  /// Shifts a vector by one lane, and repeats the lane at its edge.
  template <int Shift>
  static HWY_INLINE Floats shifted(Floats values) {
    const Ints lanes = hn::Iota(int_tag, Shift);
    const Ints within =
        hn::Min(hn::Max(lanes, hn::Zero(int_tag)), hn::Set(int_tag, float_lanes - 1));
    return hn::TableLookupLanes(values, hn::IndicesFromVec(float_tag, within));
  }

  template <bool Streams>
  HWY_INLINE void write_line(float* to, int64_t start) const {
#pragma GCC unroll 4
    for (int64_t i = 0; i < line_floats; i += float_lanes) {
      const int64_t x = start + i;
      const Floats centre = load(rows_[0] + x);
      const bool at_left = i == 0 && HWY_UNLIKELY(x == 0);
      const bool at_right =
          i + float_lanes == line_floats && HWY_UNLIKELY(x + float_lanes == width_);
      Floats lower = (at_left ? shifted<-1>(centre) : load(rows_[0] + x - 1)) * splat(weights_[1]);
      Floats higher = (at_right ? shifted<1>(centre) : load(rows_[0] + x + 1)) * splat(weights_[2]);
      for (int tap = 3; tap < Taps; tap += 2) {
        lower = hn::MulAdd(load(rows_[tap - 2] + x), splat(weights_[tap]), lower);
        higher = hn::MulAdd(load(rows_[tap - 1] + x), splat(weights_[tap + 1]), higher);
      }
      put<Streams>(hn::MulAdd(centre, splat(weights_[0]), lower) + higher, to + i);
    }
  }

  Weights weights_;
  int64_t width_;
  std::array<const float*, 5> rows_;
};

template <int Taps, Stores Kind>
struct BlockFilter {
  Weights weights;
  int64_t run_planes;
  int64_t group_planes;

  [[nodiscard]] static int64_t scratch_bytes() { return 0; }

  HWY_FLATTEN void operator()(const ConstView& input, const View& output,
                              const Block& block) const {
    const Weights own = weights;
    const int64_t rows_ahead = ceil_div(1024, input.width * group_planes);
    const int64_t end_y = block.y + block.height;
    const int64_t end_z = std::min((block.plane + 1) * run_planes, input.planes);
    for (int64_t first = block.plane * run_planes; first < end_z; first += group_planes) {
      for (int64_t y = block.y; y < end_y; ++y) {
        for (int64_t z = first; z < std::min(first + group_planes, end_z); ++z) {
          const bool wraps = Taps == 7 && y + rows_ahead >= end_y;
          const int64_t ahead_y = y + rows_ahead + (Taps == 7 ? 0 : 1) - (wraps ? block.height : 0);
          const int64_t ahead_z = z + (Taps == 7 ? 1 : 0) + (wraps ? group_planes : 0);
          RowFilter<Taps, Kind>(own, input, y, z)
              .write(output.row<float>(y, z),
                     input.row<float>(std::min(ahead_y, input.height - 1),
                                      std::min(ahead_z, input.planes - 1)));
        }
      }
    }
    hwy::FlushStream();
  }
};

template <int Taps>
Kernel kernel_for(const Weights& weights, const Shape& volume, const Stencil& stencil,
                  const KnobValues& knobs, Context& context) {
  const stencil_on_cpu::March march(volume, stencil, volume.width, context,
                                    knobs.at("block_cache") == "l2"
                                        ? context.caches().second_level_bytes
                                        : context.caches().last_level_bytes / 8);
  const auto with = [&]<Stores Kind>() {
    return block_by_block(
        march.blocks,
        BlockFilter<Taps, Kind>{weights, march.run_planes,
                                Taps == 7 ? std::stoi(knobs.at("planes_at_once")) : 1},
        context);
  };
  const Stores stores = stores_named(knobs.at("stores"));
  if (stores == Stores::streamed) return with.template operator()<Stores::streamed>();
  if (stores == Stores::prefetched) return with.template operator()<Stores::prefetched>();
  return with.template operator()<Stores::cached>();
}

Prepared seven_points(const Shapes& shapes, const Stencil& stencil, Context& context) {
  const Shape& volume = shapes.inputs[0];
  if (volume.width < line_floats)
    return Decline{"needs rows of " + std::to_string(line_floats) + " pixels or more"};
  Weights weights{};
  for (const auto& [x, y, z, weight] : stencil.taps) {
    if (std::abs(x) + std::abs(y) + std::abs(z) > 1)
      return Decline{"only for the six nearest neighbours"};
    const int axis = std::abs(x) + 2 * std::abs(y) + 3 * std::abs(z);
    weights.at(2 * axis - (x + y + z < 0 ? 1 : 0)) = static_cast<float>(weight);
  }
  const auto make = stencil.depth[2] > 0 ? kernel_for<7> : kernel_for<5>;
  return KnobTrials(shapes, context,
                    {{"stores", usual_stores(shapes, context)},
                     {"block_cache", "l2"},
                     {"planes_at_once", "4"}},
                    [&](const KnobValues& knobs) {
                      return make(weights, volume, stencil, knobs, context);
                    })
      .choose({"block_cache", "planes_at_once", "stores"});
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    stencil_suite(),
    {.name = "seven_points",
     .idea = "A loop compiled for the six nearest neighbours, over a few planes at a time.",
     .prepare =
         [](const Shapes& shapes, const StencilParams& params, Context& context) {
           return PIXBENCH_FOR_ISA(context, seven_points)(shapes, stencil_of(params), context);
         },
     .knobs = {stores_knob(),
               {"block_cache", {"l2", "l3"}, "the cache that holds a block's neighbouring planes"},
               {"planes_at_once", {1, 2, 4}, "the planes whose rows are computed in turn"}}});

}  // namespace pixbench
#endif
