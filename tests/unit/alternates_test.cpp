#include "harness/check/alternates.h"

#include <gmock/gmock.h>

#include "harness/check/input_switch.h"

namespace pixbench {
namespace {

/// Finds the alternates of a flat image under a filter that keeps only squares of this side.
KnownInputs alternates_under_erosion(std::int64_t side, int& reference_runs) {
  const Shape shape{PixelType::u8, 96, 96};
  const Workload workload(
      {.shape = shape, .dataset = "flat", .plan = {{{"input", shape}}, {{"output", shape}}}}, 1);
  const View input = workload.inputs()[0].view();
  const std::uint8_t flat = input.at<std::uint8_t>(0, 0);
  workload.expected()->store(0, input, 0);
  const auto compute = [&](const Alternates& alternates, int alternate, ExpectedOutputs& expected) {
    ++reference_runs;
    InputSwitch input_switch(alternates, workload.plan().inputs, {input}, 0);
    input_switch.select(alternate);
    Image output(shape);
    for (std::int64_t y = 0; y < shape.height; ++y) {
      for (std::int64_t x = 0; x < shape.width; ++x) {
        const std::uint8_t own = input.at<std::uint8_t>(x, y);
        bool fills = y + side <= shape.height;
        for (std::int64_t i = 0; fills && i < side; ++i)
          fills = input.at<std::uint8_t>(x, y + i) == own;
        output.view().at<std::uint8_t>(x, y) = fills ? own : flat;
      }
    }
    expected.store(0, output.view(), 0);
  };
  return find_alternates({.plan = workload.plan(),
                          .samples = {input},
                          .original = workload.expectation(),
                          .compute = compute});
}

TEST(Alternates, PatchesGrowUntilAllThreeOutputsDiffer) {
  for (const auto& [side, expected_runs] : {std::pair(2, 2), {12, 3}, {40, 4}}) {
    int runs = 0;
    const KnownInputs known = alternates_under_erosion(side, runs);
    EXPECT_EQ(runs, expected_runs) << side;
    for (int third = 0; third < known_input_count; ++third) {
      ASSERT_FALSE(known.alternates.differences.at(third).empty()) << side;
      for (const OutputPixel& pixel : known.alternates.differences.at(third)) {
        std::array<std::uint8_t, 2> values{};
        for (const int i : {0, 1})
          known.expected.at((third + 1 + i) % known_input_count)->read(pixel, 1, &values.at(i));
        EXPECT_NE(values[0], values[1]);
      }
    }
  }
}

TEST(Alternates, TheSearchEndsIfTheOutputIgnoresTheInput) {
  int runs = 0;
  EXPECT_THAT(alternates_under_erosion(1000, runs).alternates.differences,
              ::testing::Each(::testing::IsEmpty()));
}

}  // namespace
}  // namespace pixbench
