#pragma once

#include <pixbench/suite.h>

namespace pixbench {

/// `min` and `max` are whole numbers where the pixels are.
struct HistogramParams {
  int bins = 256;
  double min = 0;
  double max = 1;
};

const Suite<HistogramParams>& histogram_suite();

}  // namespace pixbench
