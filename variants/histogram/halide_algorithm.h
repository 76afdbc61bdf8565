#pragma once

#include "variants/halide_support.h"

namespace pixbench {

/// Pixels are tallied by key. A float's key is its bin. An integer's is its value, so that the
/// exact 64-bit division is done once for each value, not for each pixel.
/// Each schedule's file defines `schedule`.
class Histogram : public Halide::Generator<Histogram> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<int> bins{"bins", 256, 1, 65536};
  Input<double> low{"min"};
  Input<double> high{"max"};
  Input<int> threads{"threads", 1, 1, 1024};
  Output<Buffer<std::uint32_t, 1>> counts{"counts"};

  void generate() {
    pixel = RDom(0, input.width(), 0, input.height(), "pixel");
    tally(k) = cast<std::uint32_t>(0);
    if (input.type().is_float()) {
      const Expr scale = cast<float>(strict_float(bins / (high - low)));
      const Expr bin = (input(x, y) - cast<float>(low)) * scale;
      const Expr last = cast<float>(bins - 1);
      // A NaN fails both comparisons.
      key(x, y) = cast<int>(strict_float(select(bin > last, last, bin > 0, bin, 0.0F)));
      tally(unsafe_promise_clamped(key(pixel.x, pixel.y), 0, bins - 1)) += cast<std::uint32_t>(1);
      counts(k) = tally(k);
    } else {
      tally(cast<int>(input(pixel.x, pixel.y))) += cast<std::uint32_t>(1);
      value = RDom(0, 1 << input.type().bits(), "value");
      const Expr first = cast<std::int64_t>(low);
      const Expr bin = (value - first) * bins / (cast<std::int64_t>(high) - first);
      counts(k) = cast<std::uint32_t>(0);
      counts(unsafe_promise_clamped(cast<int>(clamp(bin, 0, bins - 1)), 0, bins - 1)) +=
          tally(value);
    }
    start_at_origin(input, counts);
  }

  void schedule();

 private:
  Var x{"x"}, y{"y"}, k{"k"};
  RDom pixel, value;
  Func key{"key"}, tally{"tally"};
};

}  // namespace pixbench
