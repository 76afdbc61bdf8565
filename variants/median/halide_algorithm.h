#pragma once

#include <algorithm>
#include <vector>

#include "variants/halide_support.h"
#include "variants/median/networks.h"

namespace pixbench {

/// Output rows 2t and 2t + 1 share a core of 2 radius input rows, and have one more each.
/// Each schedule's file defines `schedule`.
class Median : public Halide::Generator<Median> {
 public:
  GeneratorParam<int> radius{"radius", 1, 1, 3};
  Input<Buffer<void, 2>> input{"input"};
  Output<Buffer<void, 2>> output{"output"};

  void generate() {
    // Rows are clamped outside the inner loop at no cost, so only columns get a fast path.
    clamped(x, y) = input(clamp(likely(x), 0, input.width() - 1), clamp(y, 0, input.height() - 1));
    if (radius == 1) define<1>();
    if (radius == 2) define<2>();
    if (radius == 3) define<3>();
    start_at_origin(input, output);
  }

  void schedule();

 private:
  template <std::size_t N>
  using List = networks::Values<Expr, N>;

  template <std::size_t N>
  static Tuple pack(const List<N>& list) {
    return Tuple(std::vector<Expr>(list.begin(), list.end()));
  }

  template <std::size_t N>
  static List<N> unpack(const Tuple& tuple) {
    List<N> list;
    std::copy_n(tuple.as_vector().begin(), N, list.begin());
    return list;
  }

  template <int R>
  void define() {
    constexpr std::size_t side = 2 * R + 1;
    List<side> row;
    for (int i = -R; i <= R; ++i) row[i + R] = clamped(x + i, y);
    sorted_row(x, y) = pack(networks::sort(row));

    const auto row_at = [&](const Expr& at) { return unpack<side>(sorted_row(x, at)); };
    row_pair(x, t) = pack(networks::merge(row_at(2 * t + 1 - R), row_at(2 * t + 2 - R)));
    core(x, t) = pack(networks::merge_lists<side, 0, R>(
        [&](int i) { return unpack<2 * side>(row_pair(x, t + i)); }));
    const auto with_row = [&](const Expr& at) {
      return networks::median_of(unpack<side + 1>(core(x, y / 2)), row_at(at));
    };
    output(x, y) = select(y % 2 == 0, with_row(y / 2 * 2 - R), with_row(y / 2 * 2 + 1 + R));
  }

  Var x{"x"}, y{"y"}, t{"t"};
  Func clamped{"clamped"}, sorted_row{"sorted_row"}, row_pair{"row_pair"}, core{"core"};
};

}  // namespace pixbench
