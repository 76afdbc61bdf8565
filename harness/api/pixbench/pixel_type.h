#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

namespace pixbench {

enum class PixelType { u8, u16, s16, u32, f32, c64 };

inline constexpr std::array all_pixel_types{PixelType::u8,  PixelType::u16, PixelType::s16,
                                            PixelType::u32, PixelType::f32, PixelType::c64};

inline constexpr std::array<std::string_view, 6> pixel_type_names{"u8",  "u16", "s16",
                                                                  "u32", "f32", "c64"};

using Complex64 = std::complex<float>;

/// Calls `function(T{})`, where T is the C++ type of one pixel.
template <class Function>
constexpr decltype(auto) with_pixel_type(PixelType type, Function&& function) {
  switch (type) {
    case PixelType::u8:
      return function(std::uint8_t{});
    case PixelType::u16:
      return function(std::uint16_t{});
    case PixelType::s16:
      return function(std::int16_t{});
    case PixelType::u32:
      return function(std::uint32_t{});
    case PixelType::f32:
      return function(float{});
    case PixelType::c64:
      break;
  }
  return function(Complex64{});
}

/// Like `with_pixel_type`, but only for the types found in image files: u8, u16 and f32.
template <class Function>
constexpr decltype(auto) with_sample_type(PixelType type, Function&& function) {
  if (type == PixelType::u8) return function(std::uint8_t{});
  if (type == PixelType::u16) return function(std::uint16_t{});
  return function(float{});
}

constexpr std::int64_t pixel_bytes(PixelType type) {
  return with_pixel_type(type, [](auto pixel) { return std::int64_t{sizeof pixel}; });
}

constexpr bool is_floating(PixelType type) {
  return type == PixelType::f32 || type == PixelType::c64;
}

constexpr std::string_view type_name(PixelType type) {
  return pixel_type_names.at(static_cast<std::size_t>(type));
}

constexpr std::optional<PixelType> type_named(std::string_view name) {
  for (const PixelType type : all_pixel_types) {
    if (type_name(type) == name) return type;
  }
  return std::nullopt;
}

}  // namespace pixbench
