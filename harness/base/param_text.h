#pragma once

#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixbench/parameter.h>

namespace pixbench {

/// Returns the shortest text that parses to the same value. A whole number gives the same text
/// whether it is stored as an integer or as a double.
inline std::string param_text(const ParamValue& value) {
  return std::visit(
      []<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::vector<double>>) {
          return fmt::format("{}", fmt::join(held, ","));
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

}  // namespace pixbench
