#pragma once

#include <string>
#include <vector>

#include "variants/halide_support.h"

namespace pixbench {

/// Each schedule's file defines `form` and `schedule`.
class LocalLaplacian : public Halide::Generator<LocalLaplacian> {
 public:
  GeneratorParam<int> pyramid{"pyramid", 8, 2, 12};
  Input<Buffer<std::uint16_t, 3>> input{"input"};
  Input<int> levels{"levels", 8, 2, 32};
  Input<float> alpha{"alpha"};
  Input<float> beta{"beta"};
  Output<Buffer<std::uint16_t, 3>> output{"output"};

  void generate() {
    const Expr top = cast<float>(levels - 1);
    const Expr t = x / 256.0F;
    remap(x) = alpha / top * t * exp(-t * t / 2);
    table(x, k) = remap(x - 256 * k) + (1 - beta) * k / top;

    const bool plain = form() == Form::plain;
    early = define_base("early", Halide::BoundaryConditions::repeat_edge(input));
    late = plain ? early : define_base("late", input);

    intensity = {early.gray};
    stack = {early.stack};
    Expr last_x = input.width() - 1;
    Expr last_y = input.height() - 1;
    const auto readable = [&](const Func& level) {
      if (plain || stack.size() == 1) return level;
      return Halide::BoundaryConditions::repeat_edge(level, {{-2, last_x + 3}, {-2, last_y + 3}});
    };
    intensity_rows = stack_rows = {Func()};
    for (int j = 1; j < pyramid; ++j) {
      const Func finer_intensity = readable(intensity.back());
      const Func finer_stack = readable(stack.back());
      intensity.push_back(down(finer_intensity, name("intensity", j), intensity_rows));
      stack.push_back(down(finer_stack, name("stack", j), stack_rows));
      last_x = last_x / 2 + 1;
      last_y = last_y / 2 + 1;
    }
    intensity[0] = late.gray;
    stack[0] = late.stack;
    define_collapse(top);

    const Expr in = input(x, y, c) / 65535.0F;
    const Expr filtered = plain ? collapsed[0](x, y) : collapsed[0](x, y) + beta * late.gray(x, y);
    gain(x, y) = filtered / (late.gray(x, y) + 0.01F);
    output(x, y, c) =
        cast<std::uint16_t>(cast<int>(65535 * clamp(gain(x, y) * (in + 0.01F), 0.0F, 1.0F)));
    start_at_origin(input, output);
    output.dim(2).set_extent(3);

    // The autoschedulers need these estimates.
    input.set_estimates({{0, 1920}, {0, 1080}, {0, 3}});
    output.set_estimates({{0, 1920}, {0, 1080}, {0, 3}});
    levels.set_estimate(8);
    alpha.set_estimate(1);
    beta.set_estimate(1);
  }

  void schedule();

 private:
  enum class Form {
    plain,
    /// Saves work in three ways. It stores a Gaussian level only over [-2, last], outside which the
    /// level is constant. It computes level 0 from the input twice instead of storing it. It leaves
    /// beta * gray out of the stack, because that term is the same for every k and passes through
    /// the pyramids unchanged.
    frugal,
  };
  static Form form();

  /// Level 0 of the intensity pyramid and of the stack, which is one remapped pyramid per intensity
  /// level k.
  struct Base {
    Func luma, gray, index, stack;
  };

  static std::string name(const std::string& stem, int j) { return stem + "_" + std::to_string(j); }

  Base define_base(const std::string& stem, const Func& rgb) {
    Base base{Func(stem + "_luma"), Func(stem + "_gray"), Func(stem + "_index"),
              Func(stem + "_stack")};
    const auto channel = [&](int i) { return cast<int>(rgb(x, y, i)); };
    base.luma(x, y) = cast<float>(299 * channel(0) + 587 * channel(1) + 114 * channel(2));
    const Expr last = 256 * (levels - 1);
    const Expr scale = cast<float>(cast<double>(last) / Expr(65535000.0));
    const Expr luma = base.luma(x, y);
    base.gray(x, y) = luma / 65535000.0F;
    // The clamp is needed because a schedule that rounds extents up may read a luma that was never
    // computed.
    base.index(x, y) = clamp(index_up_to(last + 1, strict_float(luma * scale)), 0, last);
    const Expr remapped = table(unsafe_promise_clamped(base.index(x, y), 0, last), k);
    base.stack(x, y, k) = form() == Form::plain ? beta * base.gray(x, y) + remapped : remapped;
    return base;
  }

  /// `down` and `up` resample along y first, and expose that intermediate stage through their last
  /// argument. `_` stands for k, if `f` has that axis.
  Func down(const Func& f, const std::string& stem, std::vector<Func>& rows) {
    using Halide::_;
    const auto taps = [](auto at) { return (at(-1) + at(2) + 3 * (at(0) + at(1))) / 8; };
    Func& half = rows.emplace_back(stem + "_rows");
    Func whole(stem);
    half(x, y, _) = taps([&](int i) { return f(x, 2 * y + i, _); });
    whole(x, y, _) = taps([&](int i) { return half(2 * x + i, y, _); });
    return whole;
  }

  Func up(const Func& f, const std::string& stem, Func& half) {
    using Halide::_;
    // Each tap's index is one expression for both even and odd pixels, which vectorises well.
    const auto taps = [](const Expr& i, auto at) {
      return lerp(at((i - 1) / 2), at((i + 1) / 2), select(i % 2 == 0, 0.75F, 0.25F));
    };
    half = Func(stem + "_rows");
    Func whole(stem);
    half(x, y, _) = taps(y, [&](const Expr& j) { return f(x, j, _); });
    whole(x, y, _) = taps(x, [&](const Expr& i) { return half(i, y, _); });
    return whole;
  }

  void define_collapse(const Expr& top) {
    const int last = pyramid - 1;
    for (auto* funcs : {&laplacian, &collapsed, &stack_up_rows, &collapsed_up_rows})
      funcs->resize(pyramid);
    for (int j = last; j >= 0; --j) {
      Expr band = stack[j](x, y, k);
      Expr coarser = 0.0F;
      if (j < last) {
        band -= up(stack[j + 1], name("stack_up", j), stack_up_rows[j])(x, y, k);
        coarser = up(collapsed[j + 1], name("collapsed_up", j), collapsed_up_rows[j])(x, y);
      }
      laplacian[j] = Func(name("laplacian", j));
      laplacian[j](x, y, k) = band;
      const Expr v = intensity[j](x, y) * top;
      const Expr li = clamp(cast<int>(v), 0, levels - 2);
      collapsed[j] = Func(name("collapsed", j));
      collapsed[j](x, y) =
          lerp(laplacian[j](x, y, li), laplacian[j](x, y, li + 1), v - li) + coarser;
    }
  }

  Var x{"x"}, y{"y"}, c{"c"}, k{"k"};
  Func remap{"remap"}, table{"table"}, gain{"gain"};
  Base early, late;
  /// These are indexed by pyramid level. They are the intensity, Gaussian, Laplacian and output
  /// pyramids (I, G, Lap and O), and then their stages resampled along y only.
  std::vector<Func> intensity, stack, laplacian, collapsed;
  std::vector<Func> intensity_rows, stack_rows, stack_up_rows, collapsed_up_rows;
};

}  // namespace pixbench
