#pragma once

#include <array>
#include <string>
#include <vector>

#include <pixbench/suite.h>

namespace pixbench {

struct StencilParams {
  std::string shape = "laplace7";
  /// In place of a shape, with x fastest.
  std::vector<double> weights;
  /// Of x, y and z. An axis that is left out has none.
  std::vector<double> depth;
};

struct Stencil {
  static constexpr int greatest_depth = 8;

  struct Tap {
    int x = 0, y = 0, z = 0;
    double weight = 0;
  };

  /// How far the taps reach along x, y and z.
  std::array<int, 3> depth{};
  /// Those whose weights are not zero.
  std::vector<Tap> taps;
};

/// Throws `InputError` for parameters that do not go together.
Stencil stencil_of(const StencilParams& params);

const Suite<StencilParams>& stencil_suite();

}  // namespace pixbench
