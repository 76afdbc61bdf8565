#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <pixbench/suite.h>

namespace pixbench {

struct ResizeParams {
  double scale = 0.5;
  std::string filter = "lanczos3";
};

/// The weights that one output pixel gives to consecutive input pixels of an axis.
struct ResizeTaps {
  std::int64_t first = 0;
  /// These add up to 1.
  std::vector<double> weights;
};

/// Returns the taps of output `x`, on an axis whose `n` pixels become `m`.
ResizeTaps resize_taps(const std::string& filter, std::int64_t n, std::int64_t m, std::int64_t x);

const Suite<ResizeParams>& resize_suite();

}  // namespace pixbench
