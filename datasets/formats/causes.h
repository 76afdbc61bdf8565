#pragma once

// The wording that the readers of all formats share.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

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

/// Adds a note on the bytes that follow a file's picture, unless they are padding.
inline void note_trailing_bytes(std::string_view bytes, std::vector<std::string>& steps) {
  if (bytes.find_first_not_of({"\0\xff \r\n", 5}) != bytes.npos)
    steps.push_back(left_out(std::ssize(bytes), "trailing byte"));
}

}  // namespace pixbench
