#pragma once

#include <pixbench/suite.h>

namespace pixbench {

struct TransposeParams {
  int conjugate = 0;
};

const Suite<TransposeParams>& transpose_suite();

}  // namespace pixbench
