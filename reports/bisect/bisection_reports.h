#pragma once

#include <string>

#include "harness/model/bisection.h"

namespace pixbench {

/// Formats the findings for the terminal.
std::string bisection_summary(const Bisection& bisection);

/// Returns one page that needs no other file and no network.
std::string bisection_page(const Bisection& bisection);

}  // namespace pixbench
