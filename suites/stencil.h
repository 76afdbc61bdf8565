#pragma once

#include <array>
#include <string>
#include <vector>

#include <pixbench/suite.h>

namespace pixbench {

struct StencilParams {
  std::string shape = "laplace7";
  /// Explicit weights to use instead of `shape`, listed with x fastest.
  std::vector<double> weights;
  /// How far `weights` extends from the centre along x, y and z. An omitted axis has depth 0.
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
  /// Only the taps with a non-zero weight are listed.
  std::vector<Tap> taps;
};

/// Throws `InputError` if the parameters are inconsistent.
Stencil stencil_of(const StencilParams& params);

const Suite<StencilParams>& stencil_suite();

}  // namespace pixbench
