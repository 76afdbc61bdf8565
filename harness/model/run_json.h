#pragma once

// The parts of JSON that `results.json` and `gate.json` share. Failures are `InputError`s.

#include <filesystem>
#include <initializer_list>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "harness/model/field_json.h"
#include "harness/model/run.h"

namespace pixbench {

/// Returns a visitor that writes those fields that the result has.
inline auto result_writer(const Result& result, Json& out) {
  return [&](const Field& field, const auto& member) {
    if (result.has(field)) out[field.name] = member;
  };
}

/// Returns a visitor that reads the fields that apply to the result. Which ones apply depends on
/// fields read earlier, such as the status.
inline auto result_reader(const Json& in, const Result& result) {
  return [&](const Field& field, auto& member) {
    if (result.has(field)) read_field(in, field.name, member);
  };
}

template <class Items, class Convert>
Json list_of(const Items& items, Convert convert) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(convert(item));
  return list;
}

inline Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// Converts each element of the array `in[name]`. An error says which one is at fault.
template <class Convert>
auto read_each(const Json& in, const char* name, const char* noun, Convert convert) {
  if (!in.at(name).is_array()) throw InputError(fmt::format("the field {} is no list", name));
  std::vector<decltype(convert(in))> items;
  for (const Json& element : in[name]) {
    try {
      items.push_back(convert(element));
    } catch (const InputError& error) {
      throw InputError(fmt::format("{} {}: {}", noun, items.size() + 1, error.what()));
    }
  }
  return items;
}

/// Parses a file's text and hands it to `convert`, whose failures then name the file.
template <class Convert>
auto parse_file(const std::filesystem::path& file, const std::string& text, Convert convert) {
  try {
    return convert(parse_json(text));
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw InputError("cannot read " + file.string() + ": " + error.what());
  }
}

void require_fields(const Json& in, std::initializer_list<const char*> names);

/// Returns true if a ratio is positive, and neither so large nor so small that arithmetic on it
/// overflows.
inline bool is_plausible(double value) { return value >= 1e-15 && value <= 1e15; }

/// Writes the `format` field and all of a run except its results.
Json metadata_to_json(const Run& run);
Run metadata_from_json(const Json& in);

/// Writes the fields that say which variant ran on which case.
Json subject_to_json(const Result& result);
Result subject_from_json(const Json& in);

}  // namespace pixbench
