// The local Laplacian filter in two passes over the image. The first pass downsamples. It blends
// each level's Laplacians immediately into a single plane of detail, so the large stack of one
// pyramid per intensity level is never stored. The second pass upsamples the detail planes, adds
// them together, and applies the result to the colours.

#include "variants/local_laplacian/highway_levels.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/local_laplacian/highway_fused_sweeps.cpp"
#include <hwy/foreach_target.h>

#include "variants/local_laplacian/highway_colour-inl.h"
#include "variants/local_laplacian/highway_sweep-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE::laplacian {
namespace {

/// Returns the last coordinate to store for a level. Beyond it the level is constant.
std::int64_t last_of(std::int64_t side, int level) {
  std::int64_t last = side - 1;
  for (int j = 0; j < level; ++j) last = last / 2 + 1;
  return last;
}

Blocks blocks_for(const Shape& image, int end_level, int threads) {
  // With the widest vectors, one quad covers this many coarse pixels.
  constexpr std::int64_t width_step = 16;
  const Shape area{PixelType::f32,
                   round_up(last_of(image.width, end_level) + 1 - Sweep::origin, width_step),
                   last_of(image.height, end_level) + 1 - Sweep::origin};
  // Each block recomputes three coarse rows, so blocks are as tall as the thread count allows.
  constexpr std::int64_t width = 64;
  const std::int64_t wanted = threads == 1 ? 1 : threads * (area.height >= 128 ? 8 : 1);
  const std::int64_t bands = ceil_div(wanted, ceil_div(area.width, width));
  return Blocks::even(area, {width, std::max<std::int64_t>(8, ceil_div(area.height, bands))},
                      {width_step, 1});
}

Pyramid plan_pyramid(const Shape& image, const LocalLaplacianParams& params, int threads) {
  Pyramid pyramid{params};
  for (int first = 0; first < params.pyramid; first += Sweep::most_levels) {
    const int levels = std::min(Sweep::most_levels, params.pyramid - first);
    const Blocks blocks = blocks_for(image, first + levels, threads);
    const Shape& area = blocks.image;
    pyramid.sweeps.push_back({first, levels, blocks});
    for (int halvings = levels; halvings > 0; --halvings)
      pyramid.details.emplace_back(Sweep::detail_start(Sweep::origin, halvings),
                                   area.width << halvings, area.height << halvings, 1);
    if (first + levels < params.pyramid)
      pyramid.stacks.emplace_back(Sweep::origin, area.width, area.height, 1 + params.levels);
  }
  // The colour stage always adds level 1, so a one-level pyramid needs a level 1 of zeros.
  if (params.pyramid == 1)
    pyramid.details.emplace_back(-1, last_of(image.width, 1) + 2, last_of(image.height, 1) + 2, 1);
  return pyramid;
}

class Filter {
 public:
  Filter(const Shape& image, const LocalLaplacianParams& params, int threads, bool streams)
      : image_(image), pyramid_(plan_pyramid(image, params, threads)) {
    pyramid_.streams = streams;
    int widest = 0;
    for (const Sweep& sweep : pyramid_.sweeps) widest = std::max(widest, sweep.blocks.width);
    sweepers_.resize(std::min<std::int64_t>(threads, pyramid_.sweeps[0].blocks.count()),
                     Sweeper(std::make_shared<const Remap>(params), widest));
  }

  [[nodiscard]] std::int64_t scratch_bytes() const {
    std::int64_t sum = std::ssize(sweepers_) * sweepers_[0].bytes();
    for (const StoredLevel& level : pyramid_.details) sum += level.bytes();
    for (const StoredLevel& level : pyramid_.stacks) sum += level.bytes();
    return sum;
  }

  void operator()(const ConstView& input, const View& output, Context& context) {
    for (std::size_t sweep = 0; sweep < pyramid_.sweeps.size(); ++sweep) {
      each_block(
          pyramid_.sweeps[sweep].blocks, sweepers_, context,
          [&](Sweeper& sweeper, const Block& block) { sweeper(input, pyramid_, sweep, block); });
    }
    for (int level = pyramid_.params.pyramid - 2; level > 0; --level) collapse(level, context);
    StoredLevel& coarse = pyramid_.details[1];
    in_runs(input.height, input.shape().bytes(), context,
            [&](std::int64_t begin, std::int64_t end, int /*thread*/) {
              for (std::int64_t y = begin; y < end; ++y)
                colour_row(input, output, y, pyramid_.details[0].at(0, y),
                           {coarse.at(0, y / 2), coarse.at(0, y / 2 + y % 2 * 2 - 1)},
                           pyramid_.streams && has_aligned_rows(output));
              hwy::FlushStream();
            });
  }

 private:
  /// Upsamples the next coarser level and adds it to this level's detail. Only the coordinates from
  /// -1 to the last pixel are updated, because no others are read.
  void collapse(int level, Context& context) {
    StoredLevel& fine = pyramid_.details[level];
    StoredLevel& coarse = pyramid_.details[level + 1];
    const std::int64_t count = last_of(image_.width, level + 1) + 1;
    in_runs(last_of(image_.height, level + 1) + 1, fine.bytes(), context,
            [&](std::int64_t begin, std::int64_t end, int /*thread*/) {
              for (std::int64_t y = begin; y < end; ++y)
                add_expanded({coarse.at(-1, y - 1), coarse.at(-1, y)},
                             {fine.at(-1, 2 * y - 1), fine.at(-1, 2 * y)}, count);
            });
  }

  Shape image_;
  Pyramid pyramid_;
  std::vector<Sweeper> sweepers_;
};

Kernel fused_sweeps(const Shape& image, const LocalLaplacianParams& params, Context& context) {
  const auto filter =
      std::make_shared<Filter>(image, params, context.threads(), wants_streaming(image, context));
  context.set_counter("scratch_bytes", static_cast<double>(filter->scratch_bytes()));
  return [filter](Inputs inputs, Outputs outputs, Context& on) {
    (*filter)(inputs[0], outputs[0], on);
  };
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE::laplacian
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    local_laplacian_suite(),
    {.name = "fused_sweeps",
     .idea = "Three levels at a time in rings of rows; each leaves one plane of blended detail, "
             "and no large stack is stored.",
     .prepare = [](const Shapes& shapes, const LocalLaplacianParams& params,
                   Context& context) -> Prepared {
       return PIXBENCH_FOR_ISA(context, laplacian::fused_sweeps)(shapes.inputs[0], params, context);
     },
     .knobs = {streaming_knob()}});

}  // namespace pixbench
#endif
