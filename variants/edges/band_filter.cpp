// The edges pipeline, fused by rows. The bilateral grid's stages produce the pixels of one row of
// cells at a time. Gamma and Sobel then run on those pixels while they are still in the cache.

#include "variants/edges/band_filter.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/edges/band_filter.cpp"
#include <hwy/foreach_target.h>

#include "variants/bilateral_grid/highway_blur-inl.h"
#include "variants/bilateral_grid/highway_slice-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::edges {
namespace {

using std::int64_t;
constexpr int64_t side = edges_grid.s_sigma;
constexpr hn::Rebind<std::uint8_t, hn::ScalableTag<float>> byte_tag;

class EdgeFilter {
 public:
  explicit EdgeFilter(int64_t block_width)
      : layout_(edges_grid, block_width + 2 * side),
        pitch_(std::ssize(layout_.cell_starts)),
        splatter_(layout_),
        blurrer_(layout_),
        upper_(layout_.row_floats()),
        lower_(upper_),
        slicer_(layout_),
        bytes_(pitch_),
        gray_(side * pitch_),
        ring_(2 * side * pitch_) {}

  [[nodiscard]] int64_t scratch_bytes() const {
    return splatter_.scratch_bytes() + blurrer_.scratch_bytes() + slicer_.scratch_bytes() +
           bytes_of(upper_, lower_, bytes_, gray_, ring_);
  }

  /// `block.y` counts from the top of the whole image, not of the band.
  void operator()(const BandWithGhosts& input, const View& output, const Block& block,
                  const std::function<void()>& meanwhile) {
    // Sobel needs one more pixel on each side, and the grid works in whole cells.
    const int64_t left = block.x - side;
    const int64_t span = round_up(block.width, side) + 2 * side;
    const int64_t cells = span / side + GridLayout::extra_cells;
    const int64_t last_row = input.image_height - 1;
    const int64_t end = block.y + block.height;
    const int64_t first_cell = std::max<int64_t>(block.y - 1, 0) / side;
    const ConstView gray = ConstView::dense(gray_.data(), {PixelType::f32, pitch_, side});

    for (int64_t cell = first_cell - 2, y = block.y; y < end; ++cell) {
      if (meanwhile) meanwhile();
      widen(input, left - 2 * side - side / 2, cell * side - side / 2, block.plane, cells * side,
            gray_.data());
      blurrer_.push(splatter_(gray, 0, 0, 0, cells), cells);
      if (cell < first_cell + 2) continue;
      upper_.swap(lower_);
      blurrer_.finish(lower_.data());
      if (cell < first_cell + 3) continue;

      const int64_t top = (cell - 3) * side;
      float* rows = ring_row(top);
      widen(input, left, top, block.plane, span, rows);
      slicer_.slice<false>(
          layout_, {upper_.data(), lower_.data(), rows, rows, pitch_, pitch_, 0, span, side});
      for (int64_t j = 0; j < side; ++j)
        apply_gamma(rows + j * pitch_, left, span, input.own.width);
      for (; y < end && std::min(y + 1, last_row) < top + side; ++y) {
        write_gradients({ring_row(std::max<int64_t>(y - 1, 0)), ring_row(y),
                         ring_row(std::min(y + 1, last_row))},
                        block.width,
                        output.row<std::uint8_t>(y - input.first_row, block.plane) + block.x);
      }
    }
  }

 private:
  float* ring_row(int64_t y) { return &ring_[y % (2 * side) * pitch_]; }

  /// Converts one cell's height of input rows to floats in [0, 1].
  void widen(const BandWithGhosts& input, int64_t x, int64_t top, int64_t plane, int64_t count,
             float* to) {
    for (int64_t y = top; y < top + side; ++y, to += pitch_) {
      const ConstView row = input.row(y);
      const auto* pixels = extended_row(row, x, 0, plane, count, bytes_.data());
      for (int64_t i = 0; i < count; i += cache_line_bytes)
        prefetch_far(row.raw_row(0, plane), x + i + side * row.row_stride);
      for (int64_t i = 0; i < count; i += float_lanes)
        store(hn::ConvertTo(float_tag, hn::PromoteTo(int_tag, hn::LoadU(byte_tag, pixels + i))) *
                  splat(1.0F / 255),
              to + i);
    }
  }

  static void apply_gamma(float* row, int64_t left, int64_t span, int64_t image_width) {
    for (int64_t i = 0; i < span; i += float_lanes)
      store(load(row + i) * hn::Sqrt(load(row + i)), row + i);
    // Sobel must see the edge of the filtered image repeated. Filtering the repeated input gives
    // different values, so overwrite those.
    if (left < 0) row[side - 1] = row[side];
    if (image_width - left < span) row[image_width - left] = row[image_width - left - 1];
  }

  void write_gradients(const std::array<const float*, 3> rows, int64_t width, std::uint8_t* to) {
    const auto length_at = [&](int64_t x) {
      const auto p = [&](int i, int j) { return load(rows[j + 1] + side + x + i); };
      const Floats falling = p(1, 1) - p(-1, -1), rising = p(1, -1) - p(-1, 1);
      const Floats dx = hn::MulAdd(p(1, 0) - p(-1, 0), splat(2), falling + rising);
      const Floats dy = hn::MulAdd(p(0, 1) - p(0, -1), splat(2), falling - rising);
      return hn::DemoteTo(byte_tag, truncate(splat(255) * hn::Sqrt(hn::MulAdd(dx, dx, dy * dy))));
    };
    int64_t x = 0;
    for (; x + float_lanes <= width; x += float_lanes) hn::StoreU(length_at(x), byte_tag, to + x);
    if (x == width) return;
    hn::StoreU(length_at(x), byte_tag, bytes_.data());
    std::copy_n(bytes_.data(), width - x, to + x);
  }

  GridLayout layout_;
  int64_t pitch_;
  grid::Splatter splatter_;
  grid::Blurrer blurrer_;
  AlignedVector<float> upper_, lower_;
  grid::Slicer slicer_;
  AlignedVector<std::uint8_t> bytes_;
  AlignedVector<float> gray_;
  /// A ring buffer of the pixels of the last two rows of cells, after gamma.
  AlignedVector<float> ring_;
};

BandFilter band_filter(int64_t image_width, Context& context) {
  const int width = Blocks::even({PixelType::u8, image_width, 1}, {64 * side, 1}, {side, 1}).width;
  const auto filters =
      std::make_shared<std::vector<EdgeFilter>>(context.threads(), EdgeFilter(width));
  context.set_counter("scratch_bytes",
                      static_cast<double>(context.threads() * filters->front().scratch_bytes()));

  return [=, &context](const BandWithGhosts& input, const View& output, int64_t begin, int64_t end,
                       const std::function<void()>& meanwhile) {
    if (begin >= end) return;
    // Each block recomputes six rows of cells, so blocks are as tall as the thread count allows.
    const int64_t columns = ceil_div(image_width, width) * output.planes;
    const int64_t bands =
        context.threads() == 1 ? 1 : ceil_div(int64_t{4} * context.threads(), columns);
    const Blocks blocks{{PixelType::u8, image_width, end - begin, output.planes},
                        width,
                        static_cast<int>(std::max(16 * side, ceil_div(end - begin, bands)))};
    context.parallel_for(blocks.count(), [&](int64_t index, int thread) {
      Block block = blocks[index];
      block.y += begin;
      (*filters)[thread](input, output, block, thread == 0 ? meanwhile : nullptr);
    });
  };
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE::edges
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

BandFilter make_band_filter(std::int64_t image_width, Context& context) {
  return PIXBENCH_FOR_ISA(context, edges::band_filter)(image_width, context);
}

}  // namespace pixbench
#endif
