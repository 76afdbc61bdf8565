#pragma once

#include <string>

#include <pixbench/knob.h>

namespace pixbench {

/// Returns each knob as NAME=VALUE, with `prefix` before each.
inline std::string knobs_text(const KnobValues& knobs, const std::string& prefix) {
  std::string text;
  for (const auto& [name, value] : knobs)
    text.append(prefix).append(name).append("=").append(value);
  return text;
}

/// Returns text such as `band_height=2 stores=streamed`.
inline std::string knobs_text(const KnobValues& knobs) {
  return knobs_text(knobs, " ").erase(0, 1);
}

}  // namespace pixbench
