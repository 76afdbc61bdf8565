#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>

#include <pixbench/error.h>
#include <pixbench/float16.h>

namespace pixbench {

enum class PixelType { u8, u16, s16, u32, f32, c64, s8, s32, f16, f64 };

/// The types that `with_pixel_type` visits. `known_pixel_types` has the others too.
inline constexpr std::array all_pixel_types{PixelType::u8,  PixelType::u16, PixelType::s16,
                                            PixelType::u32, PixelType::f32, PixelType::c64};

inline constexpr std::array<std::string_view, 6> pixel_type_names{"u8",  "u16", "s16",
                                                                  "u32", "f32", "c64"};

inline constexpr std::array known_pixel_types{
    PixelType::u8,  PixelType::u16, PixelType::s16, PixelType::u32, PixelType::f32,
    PixelType::c64, PixelType::s8,  PixelType::s32, PixelType::f16, PixelType::f64};

inline constexpr std::array<std::string_view, 10> known_pixel_type_names{
    "u8", "u16", "s16", "u32", "f32", "c64", "s8", "s32", "f16", "f64"};

using Complex64 = std::complex<float>;

/// Calls `function(T{})`, where T is the C++ type of one pixel. It takes only the six types of
/// `all_pixel_types`, so `function` need not compile for others. Those throw `InputError`.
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
    default:
#if defined(__cpp_exceptions) && !defined(__CUDA_ARCH__)
      throw InputError("s8, s32, f16 and f64 need with_any_pixel_type, not with_pixel_type");
#else
      break;
#endif
  }
  return function(Complex64{});
}

/// Like `with_pixel_type`, but for every type of `known_pixel_types`. A later release may add more.
template <class Function>
constexpr decltype(auto) with_any_pixel_type(PixelType type, Function&& function) {
  if (type == PixelType::s8) return function(std::int8_t{});
  if (type == PixelType::s32) return function(std::int32_t{});
  if (type == PixelType::f16) return function(Float16{});
  if (type == PixelType::f64) return function(double{});
  return with_pixel_type(type, function);
}

/// Like `with_pixel_type`, but only for the types found in image files: u8, u16 and f32.
template <class Function>
constexpr decltype(auto) with_sample_type(PixelType type, Function&& function) {
  if (type == PixelType::u8) return function(std::uint8_t{});
  if (type == PixelType::u16) return function(std::uint16_t{});
  return function(float{});
}

constexpr std::int64_t pixel_bytes(PixelType type) {
  if (type == PixelType::u8 || type == PixelType::s8) return 1;
  if (type == PixelType::u16 || type == PixelType::s16 || type == PixelType::f16) return 2;
  return type == PixelType::c64 || type == PixelType::f64 ? 8 : 4;
}

constexpr bool is_floating(PixelType type) {
  return type == PixelType::f32 || type == PixelType::c64 || type == PixelType::f16 ||
         type == PixelType::f64;
}

constexpr std::string_view type_name(PixelType type) {
  return known_pixel_type_names.at(static_cast<std::size_t>(type));
}

constexpr std::optional<PixelType> type_named(std::string_view name) {
  for (const PixelType type : known_pixel_types) {
    if (type_name(type) == name) return type;
  }
  return std::nullopt;
}

}  // namespace pixbench
