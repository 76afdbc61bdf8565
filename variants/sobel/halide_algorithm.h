#pragma once

#include "variants/sobel/halide_stages.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Sobel : public Halide::Generator<Sobel>, SobelStages {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Output<Buffer<void, 2>> dx{"dx"};
  Output<Buffer<void, 2>> dy{"dy"};

  void generate() {
    clamped = Halide::BoundaryConditions::repeat_edge(input);
    wide(x, y) = cast(input.type().is_float() ? Float(32) : Int(16), clamped(x, y));
    const auto [along_rows, down_columns] = define_sobel(wide, x, y);
    dx(x, y) = along_rows;
    dy(x, y) = down_columns;

    start_at_origin(input, dx, dy);
    for (const int axis : {0, 1}) dy.dim(axis).set_extent(dx.dim(axis).extent());
  }

  void schedule();

 private:
  Var x{"x"}, y{"y"};
  Func clamped, wide{"wide"};
};

}  // namespace pixbench
