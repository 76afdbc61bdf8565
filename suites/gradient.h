#pragma once

#include <pixbench/suite.h>

namespace pixbench {

const Suite<NoParams>& gradient_suite();

}  // namespace pixbench
