#pragma once

#include "variants/halide_support.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Transpose : public Halide::Generator<Transpose> {
 public:
  Input<Buffer<void, 2>> input{"input"};
  Input<int> conjugate{"conjugate", 0};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    // As integers, NaNs keep their bits. A c64 is a uint64 whose top bit is the imaginary sign.
    const Type bits = UInt(input.type().bits());
    Expr pixel = reinterpret(bits, input(x, y));
    if (bits.bits() == 64) pixel = pixel ^ (cast(bits, conjugate) << 63);
    rows(x, y) = pixel;
    columns(x, y) = rows(x, y);
    output(x, y) = reinterpret(input.type(), columns(y, x));
    start_at_origin(input, output);
  }

  void schedule();

 private:
  Var x{"x"}, y{"y"};
  /// The pixels as they are read, and again for a schedule to store in the other order.
  Func rows{"rows"}, columns{"columns"};
};

}  // namespace pixbench
