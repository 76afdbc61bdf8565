#include <pixbench/variant.h>

#include "darken.h"

using namespace pixbench;

static const Suite<NoParams> suite{
    .name = "darken",
    .types = {PixelType::u8},
    .planes = 1,
    .plan = [](const Shape& shape, const NoParams&) {
      return Plan{.inputs = {{"input", shape}}, .outputs = {{"output", shape}}};
    }};

static void run(Inputs in, Outputs out, const NoParams& /*params*/) {
  for (std::int64_t y = 0; y < in[0].height; ++y)
    darken(in[0].row<std::uint8_t>(y), out[0].row<std::uint8_t>(y), in[0].width);
}

static const Registration declared = register_suite(suite);
static const Registration timed = register_variant(
    suite, {.name = "mine/rows", .parallel = false, .prepare = without_preparation(run)});
