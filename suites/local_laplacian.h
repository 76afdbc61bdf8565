#pragma once

#include <pixbench/suite.h>

namespace pixbench {

struct LocalLaplacianParams {
  int levels = 8;
  int pyramid = 8;
  double alpha = 1;
  double beta = 1;
};

const Suite<LocalLaplacianParams>& local_laplacian_suite();

}  // namespace pixbench
