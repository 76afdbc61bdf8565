#pragma once

#include <string>

namespace pixbench {

/// Turns a symbol into the name that a person would use: without parameters, return type, anonymous
/// namespaces or long template arguments. The compiler's copies of a function, such as `f.cold` and
/// `f.isra.0`, get the function's own name, and `std::function`'s wrapper gets that of its lambda.
std::string function_name(const std::string& symbol);

}  // namespace pixbench
