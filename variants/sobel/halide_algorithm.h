#pragma once

#include "variants/halide_support.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Sobel : public Halide::Generator<Sobel> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Output<Buffer<void, 2>> dx{"dx"};
  Output<Buffer<void, 2>> dy{"dy"};

  void generate() {
    clamped = Halide::BoundaryConditions::repeat_edge(input);
    wide(x, y) = cast(input.type().is_float() ? Float(32) : Int(16), clamped(x, y));
    across(x, y) = wide(x + 1, y) - wide(x - 1, y);
    smooth(x, y) = wide(x - 1, y) + 2 * wide(x, y) + wide(x + 1, y);
    dx(x, y) = across(x, y - 1) + 2 * across(x, y) + across(x, y + 1);
    dy(x, y) = smooth(x, y + 1) - smooth(x, y - 1);

    start_at_origin(input, dx, dy);
    for (const int axis : {0, 1}) dy.dim(axis).set_extent(dx.dim(axis).extent());
  }

  void schedule();

 private:
  Var x{"x"}, y{"y"};
  Func clamped, wide{"wide"}, across{"across"}, smooth{"smooth"};
};

}  // namespace pixbench
