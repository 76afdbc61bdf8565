#pragma once

#include <numbers>

#include "variants/halide_support.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Resize : public Halide::Generator<Resize> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<double> scale{"scale", 0.5};
  /// 0 is lanczos3, 1 is cubic, and 2 is triangle. A filter's support is 3 minus that.
  Input<int> filter{"filter", 0, 0, 2};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    define(across, input.width());
    define(down, input.height());
    columns(x, y) = 0.0F;
    columns(x, y) += down.weight(y, down.tap) *
                     cast<float>(input(x, clamp(down.first(y) + down.tap, 0, input.height() - 1)));
    rows(x, y) = 0.0F;
    rows(x, y) += across.weight(x, across.tap) *
                  columns(clamp(across.first(x) + across.tap, 0, input.width() - 1), y);
    output(x, y) = to_pixel(input.type(), rows(x, y));
    start_at_origin(input, output);
  }

  void schedule();

 private:
  /// Output `x` gives `weight(x, k)` to input `first(x) + k`.
  struct Axis {
    Func first, raw, total, weight;
    RDom tap;

    explicit Axis(const std::string& name)
        : first(name + "_first"),
          raw(name + "_raw"),
          total(name + "_total"),
          weight(name + "_weight") {}
  };

  Expr weight_at(const Expr& d) {
    const auto sinc = [](const Expr& at) {
      const Expr angle = at * Expr(std::numbers::pi);
      return select(at == 0, Expr(1.0), sin(angle) / angle);
    };
    const Expr cubic =
        select(d < 1, (1.5F * d - 2.5F) * d * d + 1, ((2.5F - 0.5F * d) * d - 4) * d + 2);
    return select(d >= 3 - filter, Expr(0.0), filter == 0, sinc(d) * sinc(d / 3), filter == 1,
                  cubic, 1 - d);
  }

  void define(Axis& axis, const Expr& inputs) {
    const Expr outputs = max(1, floor(strict_float(inputs * scale + Expr(0.5))));
    const Expr step = cast<double>(inputs) / outputs;
    const Expr stretch = max(step, 1);
    const Expr centre = (cast<double>(x) + 0.5F) * step - 0.5F;
    axis.tap = RDom(0, cast<int>(ceil(2 * (3 - filter) * stretch)), axis.weight.name() + "_tap");
    axis.first(x) = cast<int>(floor(centre - (3 - filter) * stretch)) + 1;
    const Expr i = axis.first(x) + k;
    axis.raw(x, k) = select(i >= 0 && i < inputs, weight_at(abs(i - centre) / stretch), Expr(0.0));
    axis.total(x) = Expr(0.0);
    axis.total(x) += axis.raw(x, axis.tap);
    axis.weight(x, k) = cast<float>(axis.raw(x, k) / axis.total(x));
  }

  Var x{"x"}, y{"y"}, k{"k"};
  Axis across{"across"}, down{"down"};
  Func columns{"columns"}, rows{"rows"};
};

}  // namespace pixbench
