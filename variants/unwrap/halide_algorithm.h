#pragma once

#include "variants/halide_support.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Unwrap : public Halide::Generator<Unwrap> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<int> window_x{"window_x", 8, 1, 64}, window_y{"window_y", 8, 1, 64};
  Input<int> stride_x{"stride_x", 8, 1, 64}, stride_y{"stride_y", 8, 1, 64};
  Input<int> pad_x{"pad_x", 0, 0, 63}, pad_y{"pad_y", 0, 0, 63};
  Input<int> transposed{"transposed", 0};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    const Expr across = 1 + max(0, input.width() + 2 * pad_x - window_x) / stride_x;
    const Expr window = select(transposed == 0, y, x);
    const Expr k = select(transposed == 0, x, y);
    const Expr column = window % across * stride_x - pad_x + k % window_x;
    const Expr row = window / across * stride_y - pad_y + k / window_x;
    const Expr near_column = clamp(column, 0, input.width() - 1);
    const Expr near_row = clamp(row, 0, input.height() - 1);
    output(x, y) = select(column == near_column && row == near_row, input(near_column, near_row),
                          cast(input.type(), 0));
    start_at_origin(input, output);
  }

  void schedule();

 private:
  Var x{"x"}, y{"y"};
};

}  // namespace pixbench
