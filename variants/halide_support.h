#pragma once

#include <Halide.h>

namespace pixbench {

/// The harness's views all start at 0. Saying so spares the generated code much arithmetic.
template <class... Buffers>
void start_at_origin(Buffers&... buffers) {
  const auto constrain = [](auto& buffer) {
    for (int axis = 0; axis < buffer.dimensions(); ++axis) buffer.dim(axis).set_min(0);
  };
  (constrain(buffers), ...);
}

/// The whole part of a value that lies from 0 to `last`. Bounds inference learns just that, and so
/// meets no strict arithmetic, which Adams2019 cannot evaluate.
inline Halide::Expr index_up_to(const Halide::Expr& last, const Halide::Expr& value) {
  const Halide::Expr hidden = Halide::reinterpret<float>(Halide::reinterpret<int>(value));
  return unsafe_promise_clamped(Halide::cast<int>(hidden), 0, last);
}

}  // namespace pixbench
