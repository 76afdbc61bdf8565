// A stored field is declared once, in a `visit_fields` function beside its struct. The JSON reader
// and writer, the schema and the manual's table are all derived from those declarations.

#pragma once

#include <concepts>
#include <type_traits>

namespace pixbench {

/// Says which results have a given field.
enum class When { always, on_device, ok, ok_on_device, ok_on_ranks, not_ok, failed };

struct Field {
  const char* name;
  const char* unit = "";
  const char* meaning = "";
  /// JSON Schema keywords that narrow what the member's C++ type allows.
  const char* constraints = "{}";
  bool required = false;
  When when = When::always;
};

constexpr Field required(Field field) {
  field.required = true;
  return field;
}

/// Matches a struct whether it is const or not, so that one function serves reading and writing.
template <class T, class Struct>
concept Is = std::same_as<std::remove_const_t<T>, Struct>;

struct IgnoreFields {
  void operator()(const Field& /*field*/, const auto& /*member*/) const {}
};

template <class T>
concept HasFields = requires(T& value) {
  visit_fields(value, IgnoreFields{});
};

/// Wraps a visitor so that the fields passed to it belong only to some results.
auto only(When when, auto& visit) {
  return [when, &visit](Field field, auto&& member) {
    field.when = when;
    visit(field, member);
  };
}

}  // namespace pixbench
