// Generators that know nothing of pixbench, each with buffers of a kind that real pipelines have.

#include <Halide.h>

namespace {

using namespace Halide;

const Var x("x"), y("y"), c("c");

/// It has no boundary condition, so its output starts at (2, 2) and its input needs every row.
class Margins : public Generator<Margins> {
 public:
  Input<Buffer<float, 3>> input{"input"};
  Input<float> gain{"gain", 1, 0, 4};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    output(x, y) = gain * (input(x - 2, y - 3, 0) + input(x + 2, y + 2, 2)) + x;
    // Halide's tutorial sets estimates only for an autoscheduler.
    if (using_autoscheduler()) {
      input.set_estimates({{0, 200}, {0, 120}, {0, 3}});
      output.set_estimates({{2, 196}, {2, 116}});
      gain.set_estimate(0.3F);
    } else {
      output.vectorize(x, 8);
    }
  }
};

/// It takes a 10-bit image and a matrix, and only whole strips of 32 rows.
class Develop : public Generator<Develop> {
 public:
  Input<Buffer<uint16_t, 2>> raw{"raw"};
  Input<Buffer<int32_t, 2>> matrix{"matrix"};
  Input<int> black{"black"};
  Output<Buffer<int32_t, 3>> output{"output"};

  void generate() {
    output(x, y, c) = matrix(0, c) * (raw(x, y) - black) + matrix(1, c);
    raw.set_estimates({{0, 128}, {0, 200}});
    matrix.set_estimates({{0, 2}, {0, 3}});
    output.set_estimates({{0, 128}, {0, 200}, {0, 3}});
    if (!using_autoscheduler()) output.bound(y, 0, output.height() / 32 * 32).parallel(y, 32);
  }
};

/// It reads interleaved RGBA, and writes planar RGB and an image that is indexed by channel first.
class Channels : public Generator<Channels> {
 public:
  Input<Buffer<uint8_t, 3>> input{"input"};
  Output<Buffer<uint8_t, 3>> planar{"planar"};
  Output<Buffer<uint8_t, 3>> packed{"packed"};

  void generate() {
    planar(x, y, c) = input(x, y, c) ^ input(x, y, 3);
    packed(c, x, y) = input(x, y, 2 - c);
    input.dim(0).set_stride(4);
    input.dim(2).set_stride(1).set_bounds(0, 4);
    input.set_estimates({{0, 160}, {0, 90}, {0, 4}});
    planar.set_estimates({{0, 160}, {0, 90}, {0, 3}});
    packed.set_estimates({{0, 3}, {0, 160}, {0, 90}});
  }
};

/// It has the newer pixel types, a tuple, a smaller second input, and a fourth dimension.
class Types : public Generator<Types> {
 public:
  Input<Buffer<float16_t, 2>> input{"input"};
  Input<Buffer<int8_t, 2>> half_size{"half_size"};
  Output<Func> pair{"pair", {Float(16), Float(64)}, 2};
  Output<Buffer<int32_t, 4>> stack{"stack"};

  void generate() {
    const Var k("k");
    pair(x, y) = Tuple(input(x, y) * input(x, y), cast<double>(input(x, y)) / 3);
    stack(x, y, c, k) = half_size(x / 2, y / 2) * (c + 10 * k);
    input.set_estimates({{0, 240}, {0, 160}});
    half_size.set_estimates({{0, 120}, {0, 80}});
    pair.set_estimates({{0, 240}, {0, 160}});
    stack.set_estimates({{0, 240}, {0, 160}, {0, 2}, {1, 3}});
    if (!using_autoscheduler()) pair.vectorize(x, 8, TailStrategy::GuardWithIf);
  }
};

class NoEstimates : public Generator<NoEstimates> {
 public:
  Input<Buffer<uint8_t, 2>> weights{"weights"};
  Input<Buffer<uint8_t, 2>> input{"input"};
  Output<Buffer<uint16_t, 2>> output{"output"};

  void generate() {
    const RDom window(0, 3, 0, 3);
    output(x, y) = sum(cast<uint16_t>(input(x + window.x - 1, y + window.y - 1)) *
                       weights(window.x, window.y));
  }
};

class NoInput : public Generator<NoInput> {
 public:
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    output(x, y) = random_float();
    output.set_estimates({{0, 100}, {0, 80}});
  }
};

/// It is written in the style with `schedule()`, and has arrays, a table, a histogram and a total.
class Statistics : public Generator<Statistics> {
 public:
  Input<Buffer<uint8_t, 2>[2]> frames { "frames" };
  Input<Func> table{"table", Float(32), 1};
  Output<Buffer<int32_t, 1>> counts{"counts"};
  Output<Buffer<float, 0>> total{"total"};

  void generate() {
    pixels_ = RDom(0, frames[0].width(), 0, frames[0].height());
    counts(x) = 0;
    counts(frames[0](pixels_.x, pixels_.y)) += 1;
    total() = 0.0F;
    total() += table(frames[1](pixels_.x, pixels_.y));
  }

  void schedule() {
    for (int frame = 0; frame < 2; ++frame) frames[frame].set_estimates({{0, 640}, {0, 480}});
    table.set_estimates({{0, 256}});
    counts.set_estimates({{0, 256}});
    if (!using_autoscheduler())
      total.update().rfactor(pixels_.y, y).compute_root().update().parallel(y);
  }

 private:
  RDom pixels_;
};

class Extern : public Generator<Extern> {
 public:
  Input<Buffer<uint8_t, 2>> input{"input"};
  Output<Buffer<uint8_t, 2>> output{"output"};

  void generate() {
    Func halved("halved"), complement("complement");
    halved(x, y) = input(y, x) / 2;
    complement.define_extern("complement_stage", {halved}, UInt(8), 2);
    output(x, y) = complement(x, y) + 1;
    input.set_estimates({{0, 200}, {0, 100}});
    output.set_estimates({{0, 100}, {0, 200}});
    halved.compute_root();
    complement.compute_root();
  }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Margins, margins)
HALIDE_REGISTER_GENERATOR(Develop, develop)
HALIDE_REGISTER_GENERATOR(Channels, channels)
HALIDE_REGISTER_GENERATOR(Types, types)
HALIDE_REGISTER_GENERATOR(NoEstimates, no_estimates)
HALIDE_REGISTER_GENERATOR(Statistics, statistics)
HALIDE_REGISTER_GENERATOR(Extern, with_extern)
HALIDE_REGISTER_GENERATOR(NoInput, no_input)
