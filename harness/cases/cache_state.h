#pragma once

#include <array>
#include <string_view>

namespace pixbench {

enum class CacheState { warm, cold };
inline constexpr std::array<std::string_view, 2> cache_names{"warm", "cold"};

}  // namespace pixbench
