#pragma once

// The wording that the readers of all formats share.

#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <pixbench/error.h>

namespace pixbench {

inline InputError cut_off(std::string_view detail) {
  return InputError(fmt::format("it is cut off: {}", detail));
}

inline InputError damaged(std::string_view detail) {
  return InputError(fmt::format("it is cut off or damaged ({})", detail));
}

inline InputError unknown_colours(std::string_view model) {
  return InputError(fmt::format("its colours are {}; save it as RGB or grey", model));
}

/// `thing` is a noun whose plural ends in s.
inline std::string left_out(std::int64_t count, std::string_view thing) {
  return fmt::format("{} {}{} left out", count, thing, count == 1 ? "" : "s");
}

}  // namespace pixbench
