// Timed calls switch among three inputs: the case's own, which is number 0, and two alternates. An
// alternate is the case's own input with a few small patches set to one value. So all three take
// the same time, switching is quick and leaves the caches as they were, and yet the output for one
// is wrong for the others.

#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include <pixbench/plan.h>

#include "harness/check/input_content.h"
#include "harness/check/workload.h"

namespace pixbench {

inline constexpr int known_input_count = 3;

/// A rectangle in one plane of one of a plan's inputs.
struct Patch {
  std::size_t input = 0;
  Position at;
  std::int64_t width = 0;
  std::int64_t height = 0;
};

struct Alternates {
  std::vector<Patch> patches;
  /// For each of the plan's inputs, the value of its patches in the first and the second alternate.
  std::vector<std::array<double, 2>> values;
  /// This covers all three inputs.
  Bound bound;
  /// Entry k has pixels that tell apart the outputs for the two inputs other than k.
  std::array<std::vector<OutputPixel>, known_input_count> differences;
};

struct KnownInputs {
  Alternates alternates;
  std::array<std::shared_ptr<const ExpectedOutputs>, known_input_count> expected;

  [[nodiscard]] Expectation expectation(int input) const {
    return {expected.at(input), alternates.bound};
  }
};

/// What is needed to find the alternates of a case.
struct AlternateSearch {
  /// This is the plan of the whole image.
  Plan plan;
  /// Some rows of each input, from which the patches take their values.
  std::vector<ConstView> samples;
  std::uint64_t seed = 1;
  /// If ranks share the image, a patch lies across each border between their equal bands.
  int bands = 1;
  /// This is what is expected for the case's own input.
  Expectation original;
  /// Runs the reference on alternate 1 or 2, and stores its outputs.
  std::function<void(const Alternates&, int alternate, ExpectedOutputs&)> compute;
  /// Returns true if the argument is true for any band.
  std::function<bool(bool)> in_any_band = [](bool here) { return here; };
};

/// Tries larger patches until the three outputs differ by more than the tolerance. If even the
/// largest change nothing, as when the output does not depend on the input, it returns those.
KnownInputs find_alternates(const AlternateSearch& search);

/// Maps the expected outputs that another process computed. `open` opens an input's file.
KnownInputs map_known_inputs(Alternates alternates, const Plan& plan,
                             const std::function<Descriptor(int input)>& open);

/// Returns a dark and a bright value of the image, which suit every variant that accepts it. For a
/// flat image it returns two other values, which lie in the port's range.
std::array<double, 2> typical_values(const ConstView& pixels, const PortOptions& options,
                                     std::mt19937_64& random);

/// Returns a bound that also holds for inputs that contain these values.
Bound widened_for(Bound bound, const Tolerance& tolerance, const std::array<double, 2>& values);

}  // namespace pixbench
