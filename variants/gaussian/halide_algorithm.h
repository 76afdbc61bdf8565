#pragma once

#include "variants/halide_support.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Gaussian : public Halide::Generator<Gaussian> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<double> sigma{"sigma", 2.0};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    tap = RDom(1, clamp(cast<int>(ceil(4 * sigma)), 1, 256), "tap");
    bell(k) = exp(-cast<double>(k * k) / (2 * sigma * sigma));
    total() = Expr(1.0);
    total() += 2 * bell(tap);
    weight(k) = cast<float>(bell(k) / total());

    const auto pixel = [&](const Expr& row) {
      return cast<float>(input(x, clamp(row, 0, input.height() - 1)));
    };
    columns(x, y) = weight(0) * pixel(y);
    columns(x, y) += weight(tap) * (pixel(y - tap) + pixel(y + tap));
    padded(x, y) = columns(clamp(likely(x), 0, input.width() - 1), y);
    rows(x, y) = weight(0) * padded(x, y);
    rows(x, y) += weight(tap) * (padded(x - tap, y) + padded(x + tap, y));
    output(x, y) = to_pixel(input.type(), rows(x, y));
    start_at_origin(input, output);
  }

  void schedule();

 private:
  Var x{"x"}, y{"y"}, k{"k"};
  RDom tap;
  Func bell{"bell"}, total{"total"}, weight{"weight"}, columns{"columns"}, padded{"padded"},
      rows{"rows"};
};

}  // namespace pixbench
