#pragma once

#include <pixbench/suite.h>

namespace pixbench {

/// For integer pixels, `min` and `max` must be whole numbers.
struct HistogramParams {
  int bins = 256;
  double min = 0;
  double max = 1;
};

const Suite<HistogramParams>& histogram_suite();

}  // namespace pixbench
