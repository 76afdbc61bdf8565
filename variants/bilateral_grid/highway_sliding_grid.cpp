// The bilateral grid with a sliding window of grid rows. Each block of the image is filtered from
// top to bottom: a row of cells is splatted and blurred, and the pixels between the last two
// finished rows are sliced. Only a few grid rows exist at any time.

#include <numeric>

#include "variants/bilateral_grid/highway_layout.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/bilateral_grid/highway_sliding_grid.cpp"
#include <hwy/foreach_target.h>

#include "variants/bilateral_grid/highway_blur-inl.h"
#include "variants/bilateral_grid/highway_slice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::grid {
namespace {

class BlockFilter {
 public:
  BlockFilter(const GridLayout& layout, bool streams)
      : streams_(streams),
        layout_(layout),
        splatter_(layout),
        blurrer_(layout),
        upper_(layout.row_floats()),
        lower_(upper_),
        slicer_(layout),
        tail_(layout.side * float_lanes) {}

  [[nodiscard]] std::int64_t scratch_bytes() const {
    return splatter_.scratch_bytes() + blurrer_.scratch_bytes() + slicer_.scratch_bytes() +
           bytes_of(upper_, lower_, tail_);
  }

  void operator()(const ConstView& input, const View& output, const Block& block) {
    const std::int64_t side = layout_.side;
    const std::int64_t cells = ceil_div(block.width, side) + GridLayout::extra_cells;
    for (std::int64_t row = -2; (row - 3) * side < block.height; ++row) {
      blurrer_.push(splatter_(input, block.x - 2 * side - side / 2, block.y + row * side - side / 2,
                              block.plane, cells),
                    cells);
      if (row < 2) continue;
      upper_.swap(lower_);
      blurrer_.finish(lower_.data());
      if (row > 2) slice_cell_row(input, output, block, (row - 3) * side);
    }
    hwy::FlushStream();
  }

 private:
  void slice_cell_row(const ConstView& input, const View& output, const Block& block,
                      std::int64_t top) {
    const std::int64_t y = block.y + top;
    const std::int64_t whole = block.width / float_lanes * float_lanes;
    const auto height = static_cast<int>(std::min<std::int64_t>(layout_.side, block.height - top));
    if (whole > 0) {
      const Strip strip = {upper_.data(),
                           lower_.data(),
                           input.row<float>(y, block.plane) + block.x,
                           output.row<float>(y, block.plane) + block.x,
                           input.row_stride,
                           output.row_stride,
                           0,
                           whole,
                           height};
      if (streams_ && has_aligned_rows(output)) {
        slicer_.slice<true>(layout_, strip);
      } else {
        slicer_.slice<false>(layout_, strip);
      }
    }
    if (whole == block.width) return;
    // The last vector goes through a copy, since no pixel outside the views may be touched.
    for (int j = 0; j < height; ++j)
      copy_extended_row(input, block.x + whole, y + j, block.plane, float_lanes,
                        &tail_[j * float_lanes]);
    slicer_.slice<false>(layout_, {upper_.data(), lower_.data(), tail_.data(), tail_.data(),
                                   float_lanes, float_lanes, whole, float_lanes, height});
    for (int j = 0; j < height; ++j)
      std::copy_n(&tail_[j * float_lanes], block.width - whole,
                  output.row<float>(y + j, block.plane) + block.x + whole);
  }

  bool streams_;
  GridLayout layout_;
  Splatter splatter_;
  Blurrer blurrer_;
  AlignedVector<float> upper_;
  AlignedVector<float> lower_;
  Slicer slicer_;
  AlignedVector<float> tail_;
};

Kernel sliding_grid(const Shape& image, const BilateralGridParams& params, Context& context) {
  // Each block recomputes five rows and columns of cells. Blocks are therefore as tall as the
  // thread count allows, and as wide as the caches allow.
  const std::int64_t side = params.s_sigma;
  const std::int64_t width = context.knob("block_cells", 128) * side;
  const std::int64_t columns = ceil_div(image.width, width) * image.planes;
  const std::int64_t wanted = std::int64_t{context.threads()} * (image.height >= 64 * side ? 4 : 1);
  const std::int64_t bands = context.threads() == 1 ? 1 : ceil_div(wanted, columns);
  const Blocks blocks =
      Blocks::even(image, {width, std::max(8 * side, ceil_div(image.height, bands))},
                   {std::lcm<std::int64_t>(side, 16), side});
  return block_by_block(
      blocks, BlockFilter(GridLayout(params, blocks.width), wants_streaming(image, context)),
      context);
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE::grid
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    bilateral_grid_suite(),
    {.name = "sliding_grid",
     .idea = "A ring of grid rows with sums in fixed point; where a cell "
             "fits a register, permutes replace loads.",
     .prepare = [](const Shapes& shapes, const BilateralGridParams& params,
                   Context& context) -> Prepared {
       return PIXBENCH_FOR_ISA(context, grid::sliding_grid)(shapes.inputs[0], params, context);
     },
     .knobs = {streaming_knob(),
               {"block_cells", {64, 128, 256}, "the grid cells across a block"}}});

}  // namespace pixbench
#endif
