// A stencil whose taps read the input in place, so nothing is copied. Only the vectors at the ends
// of a row need special handling: they load from inside the row, and a permute repeats the edge
// pixel.

#include "variants/stencil/highway_march.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/stencil/highway_direct_rows.cpp"
#include <hwy/foreach_target.h>

#include "variants/stencil/highway_sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::stencil {
namespace {

constexpr int64_t deepest = Stencil::greatest_depth;
constexpr int64_t least_width = step + 2 * deepest;

class DirectRows {
 public:
  DirectRows(const Stencil& stencil, const March& march, bool streams)
      : streams_(streams),
        depth_(stencil.depth),
        run_planes_(march.run_planes),
        rows_ahead_(ceil_div(1024, march.blocks.width)),
        terms_(stencil),
        offsets_(terms_.taps.size()) {}

  [[nodiscard]] int64_t scratch_bytes() const { return bytes_of(offsets_); }

  void operator()(const ConstView& input, const View& output, const Block& block) {
    const bool streams = streams_ && has_aligned_rows(output);
    const int64_t first = block.plane * run_planes_;
    for (int64_t z = first; z < std::min(first + run_planes_, input.planes); ++z) {
      for (int64_t y = block.y; y < block.y + block.height; ++y) {
        if (y == block.y || y <= depth_[1] || y >= input.height - depth_[1]) aim_taps(input, y, z);
        (this->*(streams ? &DirectRows::write_row<true> : &DirectRows::write_row<false>))(
            input.row<float>(y, z), input.width, output.row<float>(y, z),
            row_ahead(input, block, y, z));
      }
    }
    hwy::FlushStream();
  }

 private:
  enum class End { none, left, right };

  static const float* nearest_row(const ConstView& input, int64_t y, int64_t z) {
    return input.row<float>(std::clamp<int64_t>(y, 0, input.height - 1),
                            std::clamp<int64_t>(z, 0, input.planes - 1));
  }

  void aim_taps(const ConstView& input, int64_t y, int64_t z) {
    for (std::size_t i = 0; i < offsets_.size(); ++i) {
      const Stencil::Tap& tap = terms_.taps[i];
      offsets_[i] = nearest_row(input, y + tap.y, z + tap.z) - input.row<float>(y, z) + tap.x;
    }
  }

  /// Returns the row to prefetch, about 4 KB ahead among the rows that have not been read yet.
  [[nodiscard]] const float* row_ahead(const ConstView& input, const Block& block, int64_t y,
                                       int64_t z) const {
    if (depth_[2] == 0) return nearest_row(input, y + depth_[1] + rows_ahead_, z);
    const int64_t ahead = y + rows_ahead_;
    return ahead < block.y + block.height
               ? nearest_row(input, ahead, z + depth_[2])
               : nearest_row(input, ahead - block.height, z + depth_[2] + 1);
  }

  /// The last steps overlap the ones before.
  template <bool Streams>
  HWY_FLATTEN void write_row(const float* row, int64_t width, float* to, const float* ahead) const {
    const int64_t last = width - step;
    prefetch_step(ahead, 0);
    sum<Streams, End::left>(row, 0, width, to);
    int64_t x = step;
    for (; x + deepest <= last; x += step) {
      prefetch_step(ahead, x);
      sum<Streams, End::none>(row, x, width, to);
    }
    if (x < last) sum<false, End::none>(row, last - deepest, width, to);
    prefetch_step(ahead, last);
    if (Streams && x == last) return sum<Streams, End::right>(row, last, width, to);
    sum<false, End::right>(row, last, width, to);
  }

  template <bool Streams, End At>
  HWY_INLINE void sum(const float* row, int64_t x, int64_t width, float* to) const {
    // The permute indices that start at `deepest + n` shift a vector by n lanes and repeat the edge
    // lane.
    static constexpr auto moved_lanes = [] {
      std::array<std::int32_t, float_lanes + 2 * deepest> lanes{};
      for (int64_t i = 0; i < std::ssize(lanes); ++i)
        lanes[i] = static_cast<std::int32_t>(std::clamp<int64_t>(i - deepest, 0, float_lanes - 1));
      return lanes;
    }();
    const float* centre = row + x;
    const int64_t* offsets = offsets_.data();
    const Stencil::Tap* taps = terms_.taps.data();
    const auto tap = [&](int64_t index, int vector) {
      const int64_t place = x + vector * float_lanes;
      const int64_t from_end = (At == End::left ? vector : vectors - 1 - vector) * float_lanes;
      const float* from = centre + offsets[index] + vector * float_lanes;
      if (At == End::none || from_end >= deepest ||
          (At == End::left ? taps[index].x >= 0 : taps[index].x <= 0))
        return load(from);
      const int64_t wanted = place + taps[index].x;
      const int64_t past = At == End::left ? std::min<int64_t>(wanted, 0)
                                           : std::max<int64_t>(wanted + float_lanes - width, 0);
      return hn::TableLookupLanes(
          load(from - past),
          hn::IndicesFromVec(float_tag, hn::LoadU(int_tag, &moved_lanes[deepest + past])));
    };
    sum_step<Streams>(terms_, tap, to + x);
  }

  bool streams_;
  std::array<int, 3> depth_;
  int64_t run_planes_, rows_ahead_;
  Terms terms_;
  /// The offset from the centre pixel to each tap.
  std::vector<int64_t> offsets_;
};

Prepared direct_rows(const Shape& volume, const Stencil& stencil, Context& context) {
  if (volume.width < least_width)
    return Decline{"needs rows of " + std::to_string(least_width) + " pixels or more"};
  const March march(volume, stencil, volume.width, context);
  return block_by_block(march.blocks, DirectRows(stencil, march, wants_streaming(volume, context)),
                        context);
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE::stencil
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    stencil_suite(),
    {.name = "direct_rows",
     .idea = "Blocks march along z and read the input in place; permutes repeat a row's ends.",
     .prepare =
         [](const Shapes& shapes, const StencilParams& params, Context& context) {
           return PIXBENCH_FOR_ISA(context, stencil::direct_rows)(shapes.inputs[0],
                                                                  stencil_of(params), context);
         },
     .knobs = {streaming_knob()}});

}  // namespace pixbench
#endif
