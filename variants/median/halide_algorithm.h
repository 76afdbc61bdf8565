#pragma once

#include <algorithm>
#include <vector>

#include "variants/halide_support.h"
#include "variants/median/networks/line_tile.h"

namespace pixbench {

/// The windows of output rows 2t and 2t + 1 share 2 * radius input rows, and each has one more row
/// of its own. Each schedule's file defines `schedule`.
class Median : public Halide::Generator<Median> {
 public:
  GeneratorParam<int> radius{"radius", 1, 1, 3};
  Input<Buffer<void, 2>> input{"input"};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    // Rows are clamped outside the inner loop at no cost, so only columns get a fast path.
    clamped(x, y) = input(clamp(likely(x), 0, input.width() - 1), clamp(y, 0, input.height() - 1));
    define_networks(radius);
    start_at_origin(input, output);
  }

  void schedule();

 private:
  using Values = std::vector<Expr>;

  static Tuple apply(const networks::Network& network, const Values& inputs) {
    return Tuple(networks::evaluate(network, inputs, [](bool is_max, const Expr& a, const Expr& b) {
      return is_max ? max(a, b) : min(a, b);
    }));
  }

  static void append(Values& values, const Tuple& more) {
    values.insert(values.end(), more.as_vector().begin(), more.as_vector().end());
  }

  void define_networks(int r) {
    const networks::LineTile tile(r, 2);
    Values row;
    for (int i = -r; i <= r; ++i) row.push_back(clamped(x + i, y));
    sorted_row(x, y) = apply(tile.sort_line, row);

    Values two_rows;
    for (const int j : {1, 2}) append(two_rows, sorted_row(x, 2 * t + j - r));
    row_pair(x, t) = apply(tile.merge_lines, two_rows);

    Values sorted;
    for (int j = -r; j <= r + 1; ++j) append(sorted, sorted_row(x, 2 * t + j));
    for (int pair = 0; pair < r; ++pair) append(sorted, row_pair(x, t + pair));
    medians(x, t) = apply(tile.finish, sorted);
    output(x, y) = select(y % 2 == 0, medians(x, y / 2)[0], medians(x, y / 2)[1]);
  }

  Var x{"x"}, y{"y"}, t{"t"};
  Func clamped{"clamped"}, sorted_row{"sorted_row"}, row_pair{"row_pair"}, medians{"medians"};
};

}  // namespace pixbench
