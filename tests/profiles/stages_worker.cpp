#include <algorithm>

#include <pixbench/variant.h>

#include "tests/profiles/stages.h"

using namespace pixbench;

namespace {

const Suite<NoParams> suite{
    .name = "copy",
    .types = {PixelType::u8},
    .planes = 1,
    .plan =
        [](const Shape& shape, const NoParams&) {
          return Plan{.inputs = {{"input", shape}}, .outputs = {{"output", shape}}};
        },
    .presets = {.quick = {{.sizes = {{64, 64}}, .threads = {1}}}}};

void copy_rows(Inputs in, Outputs out) {
  for (std::int64_t y = 0; y < in[0].height; ++y)
    std::copy_n(in[0].row<std::uint8_t>(y), in[0].width, out[0].row<std::uint8_t>(y));
}

void slow_reference(Inputs in, Outputs out, const NoParams& /*params*/) {
  stages::untimed_work(0);
  copy_rows(in, out);
}

Prepared prepare_stages(const Shapes& /*shapes*/, const NoParams& /*params*/,
                        Context& /*context*/) {
  stages::untimed_work(0);
  return Kernel([](Inputs in, Outputs out, Context& context) {
    context.parallel_for(context.threads(), [](std::int64_t, int) { stages::run_stages(0); });
    copy_rows(in, out);
  });
}

const Registration declared = register_suite(suite);
const Registration reference =
    register_variant(suite, {.name = "reference/naive",
                             .role = Role::reference,
                             .parallel = false,
                             .prepare = without_preparation(slow_reference)});
const Registration timed =
    register_variant(suite, {.name = "test/stages", .prepare = prepare_stages});

}  // namespace
