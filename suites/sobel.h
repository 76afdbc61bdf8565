#pragma once

#include <pixbench/suite.h>

namespace pixbench {

const Suite<NoParams>& sobel_suite();

}  // namespace pixbench
