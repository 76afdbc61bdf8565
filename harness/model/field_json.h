// Reads and writes any struct that declares its fields. Failures are `InputError`s.

#pragma once

#include <fmt/format.h>

#include "harness/base/json.h"
#include "harness/model/field.h"
#include "harness/model/measurement.h"

namespace pixbench {

PIXBENCH_JSON_ENUM(TimingMethod, timing_method_names)
PIXBENCH_JSON_ENUM(CallCheck, call_check_names)

/// Leaves the member at its default if the field is missing.
template <class Member>
void read_field(const Json& in, const char* name, Member& member) {
  try {
    if (const auto field = in.find(name); field != in.end()) member = field->get<Member>();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("the field {}: {}", name, error.what()));
  }
}

template <HasFields Struct>
void to_json(Json& out, const Struct& value) {
  visit_fields(value, [&](const Field& field, const auto& member) { out[field.name] = member; });
}

/// Unknown fields are ignored.
template <HasFields Struct>
void from_json(const Json& in, Struct& value) {
  if (!in.is_object()) throw InputError(fmt::format("it is {}, not an object", in.type_name()));
  visit_fields(value,
               [&](const Field& field, auto& member) { read_field(in, field.name, member); });
}

}  // namespace pixbench
