// A worker whose variants have knobs that set their time on a simulated clock. These environment
// variables configure it:
//
// USUAL_TILE  the default of the knob `tile`, 8 unless it is set
// WRONG       a NAME=VALUE with which `tiled` computes a wrong pixel
// UNREAD      if set, `tiled` does not read its knob `order`
// INSTALLED   if set, the peer `absent` can run
// TRIAL_LOG   a file that gets a line for each call of a trial
// MISTAKE     `undeclared` or `bad_default`, for a `prepare` that misuses a knob

#include <fstream>
#include <utility>

#include <pixbench/variant.h>

#include "tests/support/fake_clock.h"
#include "tests/support/settings.h"

namespace pixbench {
namespace {

using testing::lasting;
using testing::setting;

const Suite<NoParams> suite{.name = "invert",
                            .types = {PixelType::u8},
                            .plan =
                                [](const Shape& shape, const NoParams&) {
                                  return Plan{{{"input", shape}}, {{"output", shape}}};
                                },
                            .presets = {.quick = {{.sizes = {{67, 45}}, .threads = {1}}}}};

void invert(Inputs inputs, Outputs outputs, const NoParams& /*params*/ = {}) {
  for (std::int64_t plane = 0; plane < inputs[0].planes; ++plane) {
    for (std::int64_t y = 0; y < inputs[0].height; ++y) {
      for (std::int64_t x = 0; x < inputs[0].width; ++x)
        outputs[0].at<std::uint8_t>(x, y, plane) = ~inputs[0].at<std::uint8_t>(x, y, plane);
    }
  }
}

Kernel inverting_in(double seconds, bool is_wrong = false) {
  return lasting({seconds}, [is_wrong](Inputs inputs, Outputs outputs, Context&) {
    invert(inputs, outputs);
    outputs[0].at<std::uint8_t>(0, 0) ^= static_cast<std::uint8_t>(is_wrong);
  });
}

/// The fastest combination is slower than the default in each of its knobs alone.
Prepared prepare_tiled(const Shapes& /*shapes*/, const NoParams& /*params*/, Context& context) {
  if (setting("MISTAKE") == "undeclared") context.knob("unroll", 2);
  if (setting("MISTAKE") == "bad_default") context.knob("tile", 7);
  const int tile = context.knob("tile", std::stoi(setting("USUAL_TILE", "8")));
  const std::string order = setting("UNREAD").empty() ? context.knob("order", "rows") : "rows";
  double seconds = tile == 16 ? 3e-3 : 4e-3;
  if (order == "columns") seconds = tile == 32 ? 1e-3 : 5e-3;
  if (order == "rows" && tile == 32) seconds = 6e-3;
  return inverting_in(seconds, setting("WRONG") == "tile=" + std::to_string(tile) ||
                                   setting("WRONG") == "order=" + order);
}

Prepared prepare_by_trial(const Shapes& /*shapes*/, const NoParams& /*params*/, Context& context) {
  const auto seconds_of = [](const std::string& stores) {
    if (stores == "streamed") return 1e-3;
    return stores == "cached" ? 2e-3 : 1.99e-3;
  };
  testing::start_fake_clock();
  std::string previous;
  int repeats = 0;
  const std::string stores =
      context.knob_by_trial("stores", "cached", [&](const std::string& value) {
        std::ofstream(setting("TRIAL_LOG", "/dev/null"), std::ios::app) << value << '\n';
        // The fastest value shows itself only in its third call in a row, as caches fill slowly.
        repeats = std::exchange(previous, value) == value ? repeats + 1 : 0;
        lasting({repeats < 2 ? 2e-3 : seconds_of(value)}, [](Inputs, Outputs, Context&) {})(
            {}, {}, context);
      });
  return inverting_in(seconds_of(stores));
}

[[maybe_unused]] const Registration registrations[]{
    register_suite(suite),
    register_reference(suite, invert),
    register_variant(suite, {.name = "test/tiled",
                             .prepare = prepare_tiled,
                             .knobs = {{"tile", {8, 16, 32}, "the side of a tile"},
                                       {"order", {"rows", "columns"}, "the order of the tiles"}}}),
    register_variant(suite, {.name = "test/by_trial",
                             .prepare = prepare_by_trial,
                             .knobs = {{"stores", {"cached", "prefetched", "streamed"}, "how"}}}),
    register_variant(suite, {.name = "test/plain",
                             .prepare = [](const Shapes&, const NoParams&, Context&) -> Prepared {
                               return inverting_in(4.04e-3);
                             }}),
    register_variant(suite, {.name = "other/peer",
                             .role = Role::peer,
                             .prepare = [](const Shapes&, const NoParams&, Context&) -> Prepared {
                               return inverting_in(2e-3);
                             }}),
    register_variant(
        suite,
        {.name = "absent/peer",
         .role = Role::peer,
         .prepare = [](const Shapes&, const NoParams&, Context&) -> Prepared {
           return inverting_in(2e-3);
         },
         .unavailable = setting("INSTALLED").empty() ? "libabsent is missing; install it" : ""})};

}  // namespace
}  // namespace pixbench
