#pragma once

#include "variants/halide_support.h"

namespace pixbench {

/// The stages of the bilateral grid, as a base class for generators. The grid's axis c holds a
/// bin's value at 0 and its weight at 1.
struct GridStages {
  /// Defines the stages and returns the filtered pixel at (x, y). `anywhere` is the input with a
  /// boundary condition, and `inside` is the input pixel at (x, y).
  Halide::Expr define_grid(const Halide::Func& anywhere, const Halide::Expr& inside, int s,
                           const Halide::Expr& r_sigma) {
    using Halide::Expr, Halide::cast;
    const Expr q = strict_float(1.0F / r_sigma);
    // This is at least floor(q), however the division is rounded.
    const Expr top = cast<int>(1.00001F / r_sigma);

    value(x, y) = clamp(anywhere(x, y), 0.0F, 1.0F);
    const Expr v = value(x, y);
    bin(x, y) = index_up_to(top + 1, strict_float(v * q + 0.5F));
    in_cell = Halide::RDom(0, s, 0, s, "in_cell");
    const Expr px = x * s + in_cell.x - s / 2;
    const Expr py = y * s + in_cell.y - s / 2;
    grid(x, y, z, c) = 0.0F;
    grid(x, y, unsafe_promise_clamped(bin(px, py), 0, top + 1), c) += mux(c, {value(px, py), 1.0F});

    const auto blur = [](auto tap) {
      return tap(-2) + tap(2) + 4 * (tap(-1) + tap(1)) + 6 * tap(0);
    };
    blur_z(x, y, z, c) = blur([&](int i) { return grid(x, y, z + i, c); });
    blur_x(x, y, z, c) = blur([&](int i) { return blur_z(x + i, y, z, c); });
    blur_y(x, y, z, c) = blur([&](int i) { return blur_x(x, y + i, z, c); });

    const auto fraction = [s](const Expr& at) {
      return cast<float>(at % s) / static_cast<float>(s);
    };
    depth(x, y) = clamp(inside, 0.0F, 1.0F) * q;
    lower_bin(x, y) = index_up_to(top, depth(x, y));
    const Expr zi = unsafe_promise_clamped(lower_bin(x, y), 0, top);
    along_y(x, y, z, c) = lerp(blur_y(x, y / s, z, c), blur_y(x, y / s + 1, z, c), fraction(y));
    along_x(x, y, z, c) =
        lerp(along_y(x / s, y, zi + z, c), along_y(x / s + 1, y, zi + z, c), fraction(x));
    const auto sample = [&](int part) {
      return lerp(along_x(x, y, 0, part), along_x(x, y, 1, part), depth(x, y) - lower_bin(x, y));
    };
    return sample(0) / sample(1);
  }

  Halide::Var x{"x"}, y{"y"}, z{"z"}, c{"c"};
  Halide::RDom in_cell;
  Halide::Func value{"value"}, bin{"bin"}, grid{"grid"}, blur_z{"blur_z"}, blur_x{"blur_x"},
      blur_y{"blur_y"};
  Halide::Func depth{"depth"}, lower_bin{"lower_bin"}, along_y{"along_y"}, along_x{"along_x"};
};

}  // namespace pixbench
