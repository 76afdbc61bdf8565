// Generators that know nothing of pixbench, with schedules that are elaborate or wrong.

#include <Halide.h>

namespace {

using namespace Halide;

const Var x("x"), y("y");

/// Its schedule has most of the directives that a schedule file can hold.
class Elaborate : public Generator<Elaborate> {
 public:
  Input<Buffer<float, 2>> input{"input"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    Func scaled("scaled"), across("across"), down("down"), window("window");
    scaled(x, y) = 2 * BoundaryConditions::repeat_edge(input)(x, y);
    across(x, y) = scaled(x + 1, y) - scaled(x - 1, y);
    down(x, y) = scaled(x, y + 1) - scaled(x, y - 1);
    const RDom rows(-1, 3);
    window(x, y) = sum(across(x, y + rows) * down(x, y + rows));
    output(x, y) = window(x, y) / (scaled(x, y) + 1);
    input.set_estimates({{0, 256}, {0, 128}});
    output.set_estimates({{0, 256}, {0, 128}});
    if (using_autoscheduler()) return;

    const Var column("column"), strip("strip"), tile("tile"), row("row");
    output.tile(x, y, column, strip, x, row, 64, 16)
        .fuse(column, strip, tile)
        .parallel(tile)
        .vectorize(x, 8)
        .prefetch(input, row, row, 2)
        .never_partition(row);
    across.store_at(output, tile)
        .compute_at(output, row)
        .fold_storage(y, 4)
        .vectorize(x, 8, TailStrategy::RoundUp);
    down.store_at(output, tile)
        .compute_at(output, row)
        .fold_storage(y, 4)
        .vectorize(x, 8, TailStrategy::RoundUp)
        .compute_with(across, x);
    scaled.clone_in(output)
        .compute_at(output, row)
        .hoist_storage(output, tile)
        .align_storage(x, 16);
    window.in().compute_at(output, x).store_in(MemoryType::Stack).vectorize(x);
  }
};

/// A fused multiply-add moves a few of its pixels across the threshold.
class Threshold : public Generator<Threshold> {
 public:
  Input<Buffer<uint8_t, 3>> input{"input"};
  Output<Buffer<uint16_t, 2>> output{"output"};

  void generate() {
    const Expr luma = 0.299F * input(x, y, 0) + 0.587F * input(x, y, 1) + 0.114F * input(x, y, 2);
    output(x, y) = cast<uint16_t>(cast<int>(luma) * 200);
    input.set_estimates({{0, 1024}, {0, 512}, {0, 3}});
    output.set_estimates({{0, 1024}, {0, 512}});
    if (!using_autoscheduler()) output.vectorize(x, 8, TailStrategy::GuardWithIf);
  }
};

/// A recursive filter down the columns, whose schedule has the chosen fault.
class Faulty : public Generator<Faulty> {
 public:
  GeneratorParam<std::string> fault{"fault", ""};
  Input<Buffer<float, 2>> input{"input"};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    Func smooth("smooth");
    const RDom rows(1, input.height() - 1);
    smooth(x, y) = input(x, y);
    smooth(x, rows) = 0.5F * smooth(x, rows - 1) + 0.5F * smooth(x, rows);
    // The comparison gives the pipeline the larger share of outliers.
    Expr value = select(smooth(x, y) > 2, 0, smooth(x, y));
    if (!using_autoscheduler() && fault.value() == "border") value = select(x == 0, 0, value);
    output(x, y) = value;
    input.set_estimates({{0, 2048}, {0, 64}});
    output.set_estimates({{0, 2048}, {0, 64}});
    if (using_autoscheduler()) return;

    smooth.compute_root();
    if (fault.value() == "race") smooth.update().allow_race_conditions().vectorize(rows, 4);
    if (fault.value() == "bound") smooth.bound(x, 0, 1000);
  }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(Elaborate, elaborate)
HALIDE_REGISTER_GENERATOR(Threshold, threshold)
HALIDE_REGISTER_GENERATOR(Faulty, faulty)
HALIDE_REGISTER_GENERATOR_ALIAS(wrong_race, faulty, {{"fault", "race"}})
HALIDE_REGISTER_GENERATOR_ALIAS(wrong_border, faulty, {{"fault", "border"}})
HALIDE_REGISTER_GENERATOR_ALIAS(wrong_bound, faulty, {{"fault", "bound"}})
