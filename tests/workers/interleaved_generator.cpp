// Implements `invert` from faulty_variants.cpp as a Halide pipeline that rejects planar images.

#include <Halide.h>

class Invert : public Halide::Generator<Invert> {
 public:
  Input<Buffer<std::uint8_t, 3>> input{"input"};
  Output<Buffer<std::uint8_t, 3>> output{"output"};

  void generate() {
    const Var x("x"), y("y"), plane("plane");
    output(x, y, plane) = ~input(x, y, plane);
    input.dim(0).set_stride(Expr()).dim(2).set_stride(1);
    output.dim(0).set_stride(Expr()).dim(2).set_stride(1);
  }
};

HALIDE_REGISTER_GENERATOR(Invert, invert)
