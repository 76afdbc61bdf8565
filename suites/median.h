#pragma once

#include <pixbench/suite.h>

namespace pixbench {

struct MedianParams {
  int radius = 1;
};

const Suite<MedianParams>& median_suite();

}  // namespace pixbench
