// Each block steps along z, and copies its planes, with their ghost zones, into a ring buffer.
// Every tap is then at a fixed offset, no vector needs an edge test, and planes whose stride is a
// power of two do not collide in the cache.

#include "variants/stencil/highway_march.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/stencil/highway_plane_ring.cpp"
#include <hwy/foreach_target.h>

#include "variants/stencil/highway_sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::stencil {
namespace {

/// The padding before a row's first pixel. It holds any ghost zone, and keeps the pixels aligned.
constexpr int64_t margin = 16;

class PlaneRing {
 public:
  PlaneRing(const Stencil& stencil, const March& march, bool streams)
      : streams_(streams),
        depth_(stencil.depth),
        run_planes_(march.run_planes),
        slots_(2 * depth_[2] + 1),
        pitch_(round_up(march.blocks.width, step) + margin),
        // An odd number of cache lines keeps the planes in different sets.
        slot_floats_((march.blocks.height + 2 * depth_[1]) * pitch_ | margin),
        terms_(stencil),
        offsets_(terms_.taps.size()),
        ring_(slots_ * slot_floats_ + 2 * margin),
        tail_(step) {}

  [[nodiscard]] int64_t scratch_bytes() const { return bytes_of(ring_, offsets_); }

  void operator()(const ConstView& input, const View& output, const Block& block) {
    const bool streams = streams_ && has_aligned_rows(output);
    const int64_t first = block.plane * run_planes_;
    const int64_t end = std::min(first + run_planes_, input.planes);
    const int ghost_rows = 2 * depth_[1];
    for (int64_t z = first - 2 * int64_t{depth_[2]}; z < end; ++z) {
      const int64_t newest = z + depth_[2];
      for (std::size_t i = 0; i < offsets_.size(); ++i) {
        const Stencil::Tap& tap = terms_.taps[i];
        offsets_[i] = slot_of(z + tap.z) + (tap.y + depth_[1]) * pitch_ + tap.x;
      }
      // Reading and writing alternate row by row, so that both are in flight at once.
      for (int row = 0; row < block.height + ghost_rows; ++row) {
        read_row(input, block, row, newest);
        if (z < first || row < ghost_rows) continue;
        const int y = row - ghost_rows;
        (this->*(streams ? &PlaneRing::write_row<true> : &PlaneRing::write_row<false>))(
            &ring_[margin + y * pitch_], block.width, output.row<float>(block.y + y, z) + block.x,
            row_ahead(input, block, row, newest));
      }
    }
    hwy::FlushStream();
  }

 private:
  [[nodiscard]] int64_t slot_of(int64_t z) const { return (z + slots_) % slots_ * slot_floats_; }

  [[nodiscard]] const float* source_row(const ConstView& input, const Block& block, int64_t row,
                                        int64_t z) const {
    return input.row<float>(std::clamp<int64_t>(block.y + row - depth_[1], 0, input.height - 1),
                            std::clamp<int64_t>(z, 0, input.planes - 1));
  }

  /// Returns the row to prefetch, about 4 KB ahead in reading order.
  [[nodiscard]] const float* row_ahead(const ConstView& input, const Block& block, int64_t row,
                                       int64_t z) const {
    const int64_t rows = block.height + 2 * depth_[1];
    row += rows_ahead_;
    return (row < rows ? source_row(input, block, row, z)
                       : source_row(input, block, row - rows, z + 1)) +
           block.x;
  }

  void read_row(const ConstView& input, const Block& block, int64_t row, int64_t z) {
    const float* from = source_row(input, block, row, z);
    float* to = &ring_[margin + slot_of(z) + row * pitch_];
    int64_t x = 0;
    for (; x + float_lanes <= block.width; x += float_lanes)
      store(load(from + block.x + x), to + x);
    for (; x < block.width + depth_[0]; ++x) to[x] = from[std::min(block.x + x, input.width - 1)];
    for (x = -depth_[0]; x < 0; ++x) to[x] = from[std::max<int64_t>(block.x + x, 0)];
  }

  template <bool Streams>
  void write_row(const float* row, int64_t width, float* to, const float* ahead) {
    int64_t x = 0;
    for (; x + step <= width; x += step) {
      prefetch_step(ahead, x);
      sum<Streams>(row + x, to + x);
    }
    if (x == width) return;
    sum<false>(row + x, tail_.data());
    std::copy_n(tail_.data(), width - x, to + x);
  }

  template <bool Streams>
  HWY_INLINE void sum(const float* centre, float* to) const {
    const int64_t* offsets = offsets_.data();
    sum_step<Streams>(
        terms_,
        [&](int64_t index, int vector) {
          return load(centre + offsets[index] + vector * float_lanes);
        },
        to);
  }

  bool streams_;
  std::array<int, 3> depth_;
  int64_t run_planes_, slots_, pitch_, slot_floats_;
  int64_t rows_ahead_ = ceil_div(1024, pitch_);
  Terms terms_;
  std::vector<int64_t> offsets_;
  AlignedVector<float> ring_, tail_;
};

Kernel plane_ring(const Shape& volume, const Stencil& stencil, Context& context) {
  const int64_t slots = 2 * stencil.depth[2] + 1;
  const int64_t width = std::min(round_up(volume.width, 64), int64_t{slots == 1   ? 4096
                                                                     : slots <= 5 ? 1024
                                                                                  : 256});
  const March march(volume, stencil, width, context);
  return block_by_block(march.blocks, PlaneRing(stencil, march, wants_streaming(volume, context)),
                        context);
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE::stencil
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    stencil_suite(), {.name = "plane_ring",
                      .idea = "Blocks march along z with a ring of padded planes in the cache; "
                              "equal weights share a product.",
                      .prepare = [](const Shapes& shapes, const StencilParams& params,
                                    Context& context) -> Prepared {
                        return PIXBENCH_FOR_ISA(context, stencil::plane_ring)(
                            shapes.inputs[0], stencil_of(params), context);
                      },
                      .knobs = {streaming_knob()}});

}  // namespace pixbench
#endif
