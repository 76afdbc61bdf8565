#pragma once

#include "suites/edges.h"
#include "variants/bilateral_grid/halide_stages.h"
#include "variants/sobel/halide_stages.h"

namespace pixbench {

/// Each schedule's file defines `schedule`.
class Edges : public Halide::Generator<Edges>, GridStages, SobelStages {
 public:
  Input<Buffer<std::uint8_t, 2>> input{"input"};
  Output<Buffer<std::uint8_t, 2>> output{"output"};

  void generate() {
    using Halide::BoundaryConditions::repeat_edge;
    const Halide::Region image{{0, input.width()}, {0, input.height()}};
    gray(x, y) = cast<float>(input(x, y)) / 255;
    filtered(x, y) = define_grid(repeat_edge(gray, image), gray(x, y), edges_grid.s_sigma,
                                 static_cast<float>(edges_grid.r_sigma));
    gamma(x, y) = filtered(x, y) * sqrt(filtered(x, y));
    repeated = repeat_edge(gamma, image);
    const auto [along_rows, down_columns] = define_sobel(repeated, x, y);
    dx(x, y) = along_rows;
    dy(x, y) = down_columns;
    output(x, y) = cast<std::uint8_t>(
        cast<int>(min(255.0F, 255 * sqrt(dx(x, y) * dx(x, y) + dy(x, y) * dy(x, y)))));
    start_at_origin(input, output);
  }

  void schedule();

 private:
  void schedule_grid_on_cpu(const Func& sliced_by);

  Func gray{"gray"}, filtered{"filtered"}, gamma{"gamma"}, repeated, dx{"dx"}, dy{"dy"};
};

}  // namespace pixbench
