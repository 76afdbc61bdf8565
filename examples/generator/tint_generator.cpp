// An ordinary Halide generator, which knows nothing of pixbench.

#include <Halide.h>

using namespace Halide;

class Tint : public Generator<Tint> {
 public:
  GeneratorParam<int> strip{"strip", 16};
  Input<Buffer<float, 3>> input{"input"};
  Input<Buffer<float, 2>> matrix{"matrix"};
  Input<float> strength{"strength", 1, 0, 1};
  Output<Buffer<float, 3>> output{"output"};

  void generate() {
    const Var x("x"), y("y"), c("c"), row("row");
    Func soft("soft");
    soft(x, y, c) = (input(x - 1, y, c) + 2 * input(x, y, c) + input(x + 1, y, c)) / 4;
    const Expr mixed =
        matrix(0, c) * soft(x, y, 0) + matrix(1, c) * soft(x, y, 1) + matrix(2, c) * soft(x, y, 2);
    output(x, y, c) = lerp(input(x, y, c), mixed, strength);

    input.set_estimates({{0, 1920}, {0, 1080}, {0, 3}});
    matrix.set_estimates({{0, 3}, {0, 3}});
    strength.set_estimate(0.8F);
    output.set_estimates({{0, 1920}, {0, 1080}, {0, 3}});
    if (using_autoscheduler()) return;

    output.split(y, y, row, strip).reorder(x, c, row, y).vectorize(x, 8).parallel(y);
    soft.compute_at(output, row).vectorize(x, 8);
  }
};

HALIDE_REGISTER_GENERATOR(Tint, tint)
