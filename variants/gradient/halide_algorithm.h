#pragma once

#include "variants/halide_support.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Gradient : public Halide::Generator<Gradient> {
 public:
  Input<Buffer<float, 2>> input{"input"};
  Output<Buffer<float, 2>> dx{"dx"};
  Output<Buffer<float, 2>> dy{"dy"};

  void generate() {
    const Func clamped = Halide::BoundaryConditions::repeat_edge(input);
    const auto scale = [](const Expr& i, const Expr& pixels) {
      return select(i > 0 && i < pixels - 1, likely(Expr(0.5F)), 1.0F);
    };
    dx(x, y) = scale(x, input.width()) * strict_float(clamped(x + 1, y) - clamped(x - 1, y));
    dy(x, y) = scale(y, input.height()) * strict_float(clamped(x, y + 1) - clamped(x, y - 1));

    start_at_origin(input, dx, dy);
    for (const int axis : {0, 1}) dy.dim(axis).set_extent(dx.dim(axis).extent());
  }

  void schedule();

 private:
  Var x{"x"}, y{"y"};
};

}  // namespace pixbench
