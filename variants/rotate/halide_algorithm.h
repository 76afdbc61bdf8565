#pragma once

#include <numbers>

#include "variants/halide_support.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Rotate : public Halide::Generator<Rotate> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<double> degrees{"degrees", 30.0};
  /// 0 is bilinear, and 1 is nearest.
  Input<int> method{"method", 0};
  Input<int> crop{"crop", 1};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    constexpr int bits = 21;
    constexpr int one = 1 << bits;
    const auto wide = [](const Expr& value) { return cast<std::int64_t>(value); };
    const Expr radians = degrees * Expr(std::numbers::pi / 180);
    matrix() = {wide(round(cos(radians) * (one / 2))), wide(round(sin(radians) * (one / 2)))};
    const Expr c = matrix()[0];
    const Expr s = matrix()[1];
    const auto side = [&](const Expr& along, const Expr& other) {
      return select(crop == 1, wide(along),
                    max(1, (along * wide(abs(c)) + other * wide(abs(s))) >> (bits - 1)));
    };
    const Expr across = wide(2 * x + 1) - side(input.width(), input.height());
    const Expr down = wide(2 * y + 1) - side(input.height(), input.width());
    const Expr u = c * across + s * down + wide(input.width() - 1 + method) * (one / 2);
    const Expr v = c * down - s * across + wide(input.height() - 1 + method) * (one / 2);

    const auto p = [&](int i, int j) {
      const Expr column = cast<int>(u >> bits) + i;
      const Expr row = cast<int>(v >> bits) + j;
      const Expr near_column = clamp(column, 0, input.width() - 1);
      const Expr near_row = clamp(row, 0, input.height() - 1);
      return select(column == near_column && row == near_row, input(near_column, near_row),
                    cast(input.type(), 0));
    };
    const auto mix = [&](const Expr& a, const Expr& b, const Expr& position) {
      return lerp(cast<float>(a), cast<float>(b),
                  cast<float>(cast<int>(position & (one - 1))) * (1.0F / one));
    };
    output(x, y) =
        select(method == 1, p(0, 0),
               to_pixel(input.type(), mix(mix(p(0, 0), p(1, 0), u), mix(p(0, 1), p(1, 1), u), v)));
    start_at_origin(input, output);
  }

  void schedule();

 private:
  Var x{"x"}, y{"y"};
  Func matrix{"matrix"};
};

}  // namespace pixbench
