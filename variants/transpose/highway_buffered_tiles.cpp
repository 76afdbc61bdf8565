#include "suites/transpose.h"
#include "variants/highway_support.h"
#include "variants/knob_trials.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/transpose/highway_buffered_tiles.cpp"
#include <hwy/foreach_target.h>

#include "variants/transpose/highway_buffered_tiles-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

template <class T>
Kernel kernel_for(const Shape& input, T flipped_bits, const KnobValues& knobs, Context& context) {
  return buffered_transpose(input, flipped_bits, stores_named(knobs.at("stores")),
                            std::stoi(knobs.at("tile_width")), std::stoi(knobs.at("run_lines")),
                            context);
}

Prepared buffered_tiles(const Shapes& shapes, const TransposeParams& params, Context& context) {
  const Shape& input = shapes.inputs[0];
  if (!has_a_line_each_way(input)) return Decline{"needs rows and columns of a cache line or more"};
  const auto make = [&](const KnobValues& knobs) {
    if (input.type == PixelType::u8) return kernel_for<std::uint8_t>(input, 0, knobs, context);
    if (input.type == PixelType::u16) return kernel_for<std::uint16_t>(input, 0, knobs, context);
    if (input.type == PixelType::f32) return kernel_for<std::uint32_t>(input, 0, knobs, context);
    // The top bit is the sign of the imaginary part.
    return kernel_for(input, static_cast<std::uint64_t>(params.conjugate) << 63, knobs, context);
  };
  return KnobTrials(shapes, context,
                    {{"stores", is_worth_streaming(input.bytes()) ? "streamed" : "prefetched"},
                     {"tile_width", "128"},
                     {"run_lines", "8"}},
                    make)
      .choose({"stores", "tile_width", "run_lines"});
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    transpose_suite(),
    {.name = "buffered_tiles",
     .idea = "Tiles transposed into a buffer, whose rows are copied out in aligned cache lines.",
     .prepare =
         [](const Shapes& shapes, const TransposeParams& params, Context& context) {
           return PIXBENCH_FOR_ISA(context, buffered_tiles)(shapes, params, context);
         },
     .knobs = {{"stores",
                {"prefetched", "streamed"},
                "plain stores to lines that were prefetched, or streaming stores"},
               {"tile_width", {64, 128, 256, 512}, "the input pixels across a tile"},
               {"run_lines", {4, 8, 16}, "the cache lines of each output row in a tile"}}});

}  // namespace pixbench
#endif
