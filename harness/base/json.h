#pragma once

// JSON parsing and printing, and the JSON form of the types that every layer uses.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include <nlohmann/json.hpp>

#include <pixbench/error.h>
#include <pixbench/parameter.h>
#include <pixbench/view.h>

#include "harness/base/outcome.h"

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    out = value ? json(*value) : json(nullptr);
  }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional<T>(in.get<T>());
  }
};

/// Checks the range, because nlohmann/json would cast any number to an integer, however large.
template <class T>
struct nlohmann::adl_serializer<T, std::enable_if_t<std::is_integral_v<T> && sizeof(T) >= 4>> {
  template <class AnyJson>
  static void to_json(AnyJson& out, T value) {
    detail::to_json(out, value);
  }
  static void from_json(const json& in, T& value) {
    const auto number = in.get<double>();
    // The limit is at most 2^62, because a double cannot hold the largest 64-bit integers exactly.
    constexpr double greatest =
        std::min(static_cast<double>(std::numeric_limits<T>::max()), 0x1p62);
    if (!(number >= (std::is_signed_v<T> ? -greatest : 0) && number <= greatest) ||
        std::trunc(number) != number)
      throw pixbench::InputError(in.dump() + " is no whole number in range");
    detail::from_json(in, value);
  }
};

template <>
struct nlohmann::adl_serializer<pixbench::ParamValue> {
  static void to_json(json& out, const pixbench::ParamValue& value) {
    std::visit([&](const auto& held) { out = held; }, value);
  }
  static void from_json(const json& in, pixbench::ParamValue& value) {
    if (in.is_number_integer()) {
      value = in.get<std::int64_t>();
    } else if (in.is_number()) {
      value = in.get<double>();
    } else if (in.is_string()) {
      value = in.get<std::string>();
    } else {
      value = in.get<std::vector<double>>();
    }
  }
};

namespace pixbench {

using Json = nlohmann::json;

/// Unlike the library's own enum mapping, this refuses a name that it does not know.
template <class Enum, std::size_t Count>
Enum enum_from_json(const Json& in, const std::array<std::string_view, Count>& names) {
  const auto found = std::find(names.begin(), names.end(), in.get<std::string>());
  if (found == names.end()) throw InputError("unknown value " + in.dump());
  return static_cast<Enum>(found - names.begin());
}

#define PIXBENCH_JSON_ENUM(Enum, names)                                                  \
  inline void to_json(Json& out, Enum value) {                                           \
    out = (names).at(static_cast<std::size_t>(value));                                   \
  }                                                                                      \
  inline void from_json(const Json& in, Enum& value) { /* NOLINT(*-macro-parentheses) */ \
    value = enum_from_json<Enum>(in, names);                                             \
  }

/// Unknown fields are ignored, and missing ones keep their defaults.
#define PIXBENCH_JSON_STRUCT NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT

PIXBENCH_JSON_ENUM(PixelType, known_pixel_type_names)
PIXBENCH_JSON_ENUM(Status, status_names)
PIXBENCH_JSON_STRUCT(Shape, type, width, height, planes)

/// Also accepts a byte-order mark, and unquoted NaN and Infinity. Throws `InputError`, with the
/// line and column of a syntax error.
Json parse_json(std::string_view text);

/// Replaces invalid UTF-8, which file names and workers' logs may contain but JSON may not.
inline std::string json_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace pixbench
