#pragma once

#include <string>

#include <fmt/format.h>

#include <pixbench/parameter.h>

namespace pixbench {

/// The shortest text that reads back as the same value. A whole number reads the same as an integer
/// and as a real.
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
