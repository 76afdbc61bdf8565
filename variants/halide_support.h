#pragma once

#include <Halide.h>

namespace pixbench {

/// Declares that the buffers start at 0, as all the harness's views do. That removes much index
/// arithmetic from the generated code.
template <class... Buffers>
void start_at_origin(Buffers&... buffers) {
  const auto constrain = [](auto& buffer) {
    for (int axis = 0; axis < buffer.dimensions(); ++axis) buffer.dim(axis).set_min(0);
  };
  (constrain(buffers), ...);
}

/// An integer pixel is clipped to its type's range, and rounded.
inline Halide::Expr to_pixel(Halide::Type type, const Halide::Expr& value) {
  return type.is_float() ? value : saturating_cast(type, Halide::cast<int>(value + 0.5F));
}

/// Truncates `value` to an integer that the caller promises is in [0, last]. Bounds inference sees
/// only that range and not the `strict_float` arithmetic behind it, which the Adams2019
/// autoscheduler cannot evaluate.
inline Halide::Expr index_up_to(const Halide::Expr& last, const Halide::Expr& value) {
  const Halide::Expr hidden = Halide::reinterpret<float>(Halide::reinterpret<int>(value));
  return unsafe_promise_clamped(Halide::cast<int>(hidden), 0, last);
}

}  // namespace pixbench
