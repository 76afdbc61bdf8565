#pragma once

#include <pixbench/suite.h>

namespace pixbench {

struct BilateralGridParams {
  int s_sigma = 8;
  double r_sigma = 0.1;
};

const Suite<BilateralGridParams>& bilateral_grid_suite();

}  // namespace pixbench
