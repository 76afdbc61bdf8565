#include "suites/transpose.h"
#include "variants/highway_support.h"
#include "variants/knob_trials.h"
#include "variants/stores.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "variants/transpose/highway_whole_lines.cpp"
#include <hwy/foreach_target.h>

#include "variants/transpose/highway_whole_lines-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixbench::HWY_NAMESPACE {
namespace {

template <class T>
Kernel kernel_for(const Shape& input, T flipped_bits, const KnobValues& knobs) {
  return whole_line_transpose(input, flipped_bits, stores_named(knobs.at("stores")),
                              std::stoi(knobs.at("block_side")));
}

Kernel whole_lines(const Shapes& shapes, const TransposeParams& params, Context& context) {
  const auto make = [&, input = shapes.inputs[0]](const KnobValues& knobs) {
    if (input.type == PixelType::u8) return kernel_for<std::uint8_t>(input, 0, knobs);
    if (input.type == PixelType::u16) return kernel_for<std::uint16_t>(input, 0, knobs);
    if (input.type == PixelType::f32) return kernel_for<std::uint32_t>(input, 0, knobs);
    // The top bit is the sign of the imaginary part.
    return kernel_for(input, static_cast<std::uint64_t>(params.conjugate) << 63, knobs);
  };
  std::string stores = usual_stores(shapes, context);
  if (stores == "streamed" && !has_whole_lines(shapes.outputs[0])) stores = "prefetched";
  return KnobTrials(shapes, context, {{"stores", stores}, {"block_side", "1024"}}, make)
      .choose({"stores", "block_side"});
}

}  // namespace
}  // namespace pixbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixbench {

static const Registration registration = register_highway_variant(
    transpose_suite(),
    {.name = "whole_lines",
     .idea = "Squares transposed in registers straight into whole cache lines, "
             "which are streamed or fetched ahead.",
     .prepare = [](const Shapes& shapes, const TransposeParams& params, Context& context)
         -> Prepared { return PIXBENCH_FOR_ISA(context, whole_lines)(shapes, params, context); },
     .knobs = {stores_knob("; only aligned rows are streamed"),
               {"block_side", {256, 1024, 4096}, "the pixels across a block of tiles"}}});

}  // namespace pixbench
#endif
