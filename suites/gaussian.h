#pragma once

#include <vector>

#include <pixbench/suite.h>

namespace pixbench {

struct GaussianParams {
  double sigma = 2;
};

/// Returns the normalised weights from -ceil(4 sigma) to ceil(4 sigma).
std::vector<double> gaussian_weights(double sigma);

const Suite<GaussianParams>& gaussian_suite();

}  // namespace pixbench
