#pragma once

#include "variants/halide_support.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Susan : public Halide::Generator<Susan> {
 public:
  Input<Buffer<std::uint8_t, 2>> input{"input"};
  Input<int> radius{"radius", 3, 1, 9};
  Input<int> t{"t", 32};
  Input<int> g{"g", 10};
  Output<Buffer<std::uint16_t, 2>> response{"response"};
  Output<Buffer<std::uint8_t, 2>> corners{"corners"};

  void generate() {
    const Expr ratio = cast<double>(d) / t;
    weight(d) = cast<std::uint16_t>(floor(255 * exp(-pow(ratio, 6)) + Expr(0.5)));
    padded(x, y) = Halide::BoundaryConditions::repeat_edge(input)(x, y);
    disc = RDom(1 - radius, 2 * radius - 1, 1 - radius, 2 * radius - 1, "disc");
    disc.where(disc.x * disc.x + disc.y * disc.y < radius * radius);
    alike(x, y) = cast<std::uint16_t>(0);
    alike(x, y) += weight(cast<int>(absd(padded(x + disc.x, y + disc.y), padded(x, y))));
    response(x, y) = saturating_sub(cast<std::uint16_t>(255 * g), alike(x, y));

    const auto s = [&](int i, int j) {
      return response(clamp(likely(x + i), 0, input.width() - 1),
                      clamp(y + j, 0, input.height() - 1));
    };
    corners(x, y) = cast<std::uint8_t>(s(0, 0) > max(s(-1, -1), s(0, -1), s(1, -1), s(-1, 0),
                                                     s(1, 0), s(-1, 1), s(0, 1), s(1, 1)));
    start_at_origin(input, response, corners);
  }

  void schedule();

 private:
  Var x{"x"}, y{"y"}, d{"d"};
  RDom disc;
  Func weight{"weight"}, padded{"padded"}, alike{"alike"};
};

}  // namespace pixbench
