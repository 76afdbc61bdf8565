// The u8 median from column histograms, computed in vertical stripes. The method is described in
// highway_histogram_sweep-inl.h.
#include "variants/median/highway_methods.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/median/highway_column_histograms.cpp"
#include <hwy/foreach_target.h>

#include "variants/median/highway_histogram_sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

template <class Count>
class StripeFilter {
 public:
  StripeFilter(int radius, int widest)
      : radius_(radius), padded_(widest + 2 * radius), rows_(2 * padded_), sweep_(radius, widest) {}

  [[nodiscard]] std::int64_t scratch_bytes() const {
    return bytes_of(rows_) + sweep_.scratch_bytes();
  }

  void operator()(const ConstView& input, const View& output, const Block& block) {
    std::int64_t turn = 0;
    const auto levels = [&](int y) {
      std::uint8_t* row = &rows_[turn++ % 2 * padded_];
      copy_extended_row(input, block.x - radius_, block.y + y - radius_, block.plane, padded_, row);
      return row;
    };
    sweep_.run(block.width, block.height, levels,
               [corner = &output.at<std::uint8_t>(block.x, block.y, block.plane),
                stride = output.row_stride](int x, int y, int level, int /*ties*/) {
                 corner[y * stride + x] = level;
               });
  }

 private:
  int radius_;
  std::int64_t padded_;
  std::vector<std::uint8_t> rows_;
  HistogramSweep<Count> sweep_;
};

Kernel column_histograms(const Shape& image, int radius, Context& context) {
  // The width keeps a stripe's histograms in the L2 cache. Each block starts by summing a window's
  // height of rows, so stripes are split vertically only as far as the threads need.
  const std::int64_t width = std::max(480, 4 * radius);
  const std::int64_t wanted = context.threads() == 1 ? 1 : 4 * context.threads();
  const std::int64_t bands = ceil_div(wanted, ceil_div(image.width, width) * image.planes);
  const Blocks blocks =
      Blocks::even(image, {width, std::max<std::int64_t>(ceil_div(image.height, bands), radius)});
  if (radius > largest_16_bit_radius)
    return block_by_block(blocks, StripeFilter<std::int32_t>(radius, blocks.width), context);
  return block_by_block(blocks, StripeFilter<std::int16_t>(radius, blocks.width), context);
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

Prepared prepare_column_histograms(const Shapes& shapes, const MedianParams& params,
                                   Context& context) {
  return PIXBENCH_FOR_ISA(context, column_histograms)(shapes.inputs[0], params.radius, context);
}

static const Registration registration = register_highway_variant(
    median_suite(), {.name = "column_histograms",
                     .idea = "Cumulative coarse and fine histograms of each column, at a cost that "
                             "does not grow with the radius.",
                     .types = {PixelType::u8},
                     .prepare = prepare_column_histograms});

}  // namespace pixbench
#endif
