#pragma once

#include "variants/bilateral_grid/halide_stages.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class BilateralGrid : public Halide::Generator<BilateralGrid>, GridStages {
 public:
  GeneratorParam<int> s_sigma{"s_sigma", 8};
  Input<Buffer<float, 2>> input{"input"};
  Input<float> r_sigma{"r_sigma", 0.1F};
  Input<int> threads{"threads", 1, 1, 1024};
  Output<Buffer<float, 2>> output{"output"};

  void generate() {
    output(x, y) =
        define_grid(Halide::BoundaryConditions::repeat_edge(input), input(x, y), s_sigma, r_sigma);
    start_at_origin(input, output);

    // The autoschedulers need these estimates.
    input.set_estimates({{0, 1920}, {0, 1080}});
    output.set_estimates({{0, 1920}, {0, 1080}});
    r_sigma.set_estimate(0.1F);
    threads.set_estimate(1);
  }

  void schedule();
};

}  // namespace pixbench
