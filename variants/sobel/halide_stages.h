#pragma once

#include "variants/halide_support.h"

namespace pixbench {

/// The stages of Sobel, as a base class for generators.
struct SobelStages {
  /// Returns dx and dy at (x, y).
  std::pair<Halide::Expr, Halide::Expr> define_sobel(const Halide::Func& image,
                                                     const Halide::Var& x, const Halide::Var& y) {
    across(x, y) = image(x + 1, y) - image(x - 1, y);
    smooth(x, y) = image(x - 1, y) + 2 * image(x, y) + image(x + 1, y);
    return {across(x, y - 1) + 2 * across(x, y) + across(x, y + 1),
            smooth(x, y + 1) - smooth(x, y - 1)};
  }

  Halide::Func across{"across"}, smooth{"smooth"};
};

}  // namespace pixbench
