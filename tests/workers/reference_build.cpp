// A worker whose suite has no reference of its own, configured by these environment variables:
//
// VARIANTS   words of the form NAME=BEHAVIOUR. A number is added to every pixel. `interleaved`
// takes
//            its channels side by side, and `stale` computes only its first call and then copies
//            that.
// REFERENCE  the variant that the suite names as its reference
// OUTLIERS   the share of outliers that the suite allows

#include <memory>

#include <pixbench/variant.h>

#include "harness/base/text.h"
#include "tests/support/settings.h"

namespace pixbench {
namespace {

using testing::setting;

const Suite<NoParams> swap_suite{.name = "swap",
                                 .types = {PixelType::s32},
                                 .planes = 3,
                                 .plan =
                                     [](const Shape& shape, const NoParams&) {
                                       return Plan{
                                           {{"input", shape}},
                                           {{"output", shape}},
                                           {.outliers = std::stod(setting("OUTLIERS", "0"))}};
                                     },
                                 .presets = {.quick = {{.sizes = {{300, 200}}}}},
                                 .reference = setting("REFERENCE")};

/// Reverses the order of the channels.
void swap_channels(const ConstView& input, const View& output, int addend) {
  const bool is_interleaved = input.planes == 1;
  const auto pixel = [&](const auto& view, std::int64_t x, std::int64_t y, int channel) -> auto& {
    return is_interleaved ? view.template at<std::int32_t>(3 * x + channel, y)
                          : view.template at<std::int32_t>(x, y, channel);
  };
  for (int channel = 0; channel < 3; ++channel) {
    for (std::int64_t y = 0; y < input.height; ++y) {
      for (std::int64_t x = 0; x < input.width * input.planes / 3; ++x)
        pixel(output, x, y, channel) = pixel(input, x, y, 2 - channel) / 2 + addend;
    }
  }
}

Kernel stale_kernel() {
  const auto kept = std::make_shared<std::vector<std::int32_t>>();
  return [kept](Inputs inputs, Outputs outputs, Context&) {
    auto* first = outputs[0].row<std::int32_t>(0);
    if (kept->empty()) {
      swap_channels(inputs[0], outputs[0], 0);
      kept->assign(first, first + outputs[0].shape().pixels());
    }
    std::copy(kept->begin(), kept->end(), first);
  };
}

bool register_swaps() {
  register_suite(swap_suite);
  for (const std::string& word : split_at(setting("VARIANTS"), ' ')) {
    const std::string behaviour = word.substr(word.find('=') + 1);
    register_variant(swap_suite,
                     {.name = "test/" + word.substr(0, word.find('=')),
                      .parallel = false,
                      .interleaved = behaviour == "interleaved",
                      .prepare = [behaviour](const Shapes&, const NoParams&, Context&) -> Prepared {
                        if (behaviour == "stale") return stale_kernel();
                        const int addend = behaviour == "interleaved" ? 0 : std::stoi(behaviour);
                        return [addend](Inputs inputs, Outputs outputs, Context&) {
                          swap_channels(inputs[0], outputs[0], addend);
                        };
                      }});
  }
  return true;
}

[[maybe_unused]] const bool registered = register_swaps();

}  // namespace
}  // namespace pixbench
