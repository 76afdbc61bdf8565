#include <pixbench/suites/median.h>
#include <pixbench/variant.h>
using namespace pixbench;

static Prepared prepare(const Shapes&, const MedianParams& params, Context&) {
  if (params.radius != 1) return Decline{"only radius 1"};
  return [](Inputs in, Outputs out, Context& context) {
    context.parallel_for(in[0].height * in[0].planes, [&](std::int64_t row, int /*thread*/) {
      const std::int64_t y = row % in[0].height, plane = row / in[0].height;
      for (std::int64_t x = 0; x < in[0].width; ++x) {
        std::array<std::uint8_t, 9> window{};
        for (int i = 0; i < 9; ++i)
          window[i] = in[0].nearest<std::uint8_t>(x + i % 3 - 1, y + i / 3 - 1, plane);
        std::nth_element(window.begin(), window.begin() + 4, window.end());
        out[0].at<std::uint8_t>(x, y, plane) = window[4];
      }
    });
  };
}

static const Registration registration = register_variant(
    median_suite(), {.name = "mine/select_window", .types = {PixelType::u8}, .prepare = prepare});
