// A transpose through a tile of scratch memory, on one thread and on several.

#include <algorithm>
#include <vector>

#include <pixbench/suites/transpose.h>
#include <pixbench/variant.h>
using namespace pixbench;

constexpr int64_t side = 64;

// Transposes up to `side` input rows, from row `top`. `tile` has room for `side` * `side` pixels.
static void transpose_band(const ConstView& in, const View& out, int64_t top, uint8_t* tile) {
  const int64_t height = std::min(side, in.height - top);
  for (int64_t plane = 0; plane < in.planes; ++plane) {
    for (int64_t left = 0; left < in.width; left += side) {
      const int64_t width = std::min(side, in.width - left);
      for (int64_t y = 0; y < height; ++y)
        std::copy_n(in.row<uint8_t>(top + y, plane) + left, width, tile + y * side);
      for (int64_t x = 0; x < width; ++x) {
        uint8_t* row = out.row<uint8_t>(left + x, plane) + top;
        for (int64_t y = 0; y < height; ++y) row[y] = tile[y * side + x];
      }
    }
  }
}

static Prepared prepare_tiles(const Shapes&, const TransposeParams&, Context&) {
  std::vector<uint8_t> tile(side * side);
  return [tile = std::move(tile)](Inputs in, Outputs out, Context&) mutable {
    for (int64_t top = 0; top < in[0].height; top += side)
      transpose_band(in[0], out[0], top, tile.data());
  };
}

static const Registration serial = register_variant(
    transpose_suite(),
    {.name = "mine/tiles", .types = {PixelType::u8}, .parallel = false, .prepare = prepare_tiles});

static Prepared prepare_parallel(const Shapes&, const TransposeParams&, Context& context) {
  std::vector<uint8_t> tiles(context.threads() * side * side);
  return [tiles = std::move(tiles)](Inputs in, Outputs out, Context& context) mutable {
    context.parallel_for((in[0].height + side - 1) / side, [&](int64_t band, int thread) {
      transpose_band(in[0], out[0], band * side, &tiles[thread * side * side]);
    });
  };
}

static const Registration parallel = register_variant(
    transpose_suite(),
    {.name = "mine/parallel_tiles", .types = {PixelType::u8}, .prepare = prepare_parallel});
