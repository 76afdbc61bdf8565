// A generator as it might already be in your project. It knows nothing of pixbench.

#include <Halide.h>

class Blur : public Halide::Generator<Blur> {
 public:
  GeneratorParam<bool> sliding{"sliding", true};
  Input<Buffer<uint16_t, 2>> input{"input"};
  Output<Buffer<uint16_t, 2>> output{"output"};

  void generate() {
    const Var x("x"), y("y"), strip("strip");
    const Func padded = Halide::BoundaryConditions::repeat_edge(input);
    Func across("across");
    across(x, y) = cast<uint32_t>(padded(x - 1, y)) + padded(x, y) + padded(x + 1, y);
    output(x, y) = cast<uint16_t>((across(x, y - 1) + across(x, y) + across(x, y + 1)) / 9);

    if (sliding) {
      const int lanes = natural_vector_size<uint16_t>();
      output.split(y, strip, y, 32).parallel(strip).vectorize(x, lanes);
      across.store_at(output, strip).compute_at(output, y).vectorize(x, lanes);
    } else {
      output.parallel(y);
      across.compute_root().parallel(y);
    }
  }
};

HALIDE_REGISTER_GENERATOR(Blur, blur)
