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
    // Pixels move as integers, so that NaNs keep their bits. A c64 is a uint64 whose top bit is the
    // sign of the imaginary part.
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
  /// `rows` holds the pixels as they are read. `columns` is a copy that a schedule can store
  /// column-major.
  Func rows{"rows"}, columns{"columns"};
};

}  // namespace pixbench
