#pragma once

// The parts of JSON that `results.json` and `gate.json` share. Failures are `InputError`s.

#include <filesystem>
#include <initializer_list>

#include <fmt/format.h>

#include "reports/json_adapters.h"

namespace pixbench {

/// These two are for functions that call `visit(name, member)` on each field of a struct.
inline auto field_writer(Json& out) {
  return [&out](const char* name, const auto& member) { out[name] = member; };
}

inline auto field_reader(const Json& in) {
  return [&in](const char* name, auto& member) {
    try {
      if (const auto field = in.find(name); field != in.end())
        member = field->get<std::remove_reference_t<decltype(member)>>();
    } catch (const std::exception& error) {
      throw InputError(fmt::format("the field {}: {}", name, error.what()));
    }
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
  } catch (const std::exception& error) {
    throw InputError("cannot read " + file.string() + ": " + error.what());
  }
}

void require_fields(const Json& in, std::initializer_list<const char*> names);

/// Whether a ratio is positive, and of a size that arithmetic can bear.
inline bool is_plausible(double value) { return value >= 1e-15 && value <= 1e15; }

/// All of a run but its results, and the `format`.
Json heading_to_json(const Run& run);
Run heading_from_json(const Json& in);

/// The fields that say which variant ran on which case.
Json subject_to_json(const Result& result);
Result subject_from_json(const Json& in);

}  // namespace pixbench
