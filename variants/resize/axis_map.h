#pragma once

#include "suites/resize.h"
#include "variants/banded_weights.h"

namespace pixbench {

inline AxisMap resize_map(const ResizeParams& params, std::int64_t inputs, std::int64_t outputs) {
  return {outputs, [=](std::int64_t x) {
            auto [first, weights] = resize_taps(params.filter, inputs, outputs, x);
            return AxisMap::Taps{first, std::move(weights)};
          }};
}

}  // namespace pixbench
