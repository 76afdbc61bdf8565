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

}  // namespace pixbench
