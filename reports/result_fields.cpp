#include "reports/result_fields.h"

#include <array>
#include <string_view>
#include <type_traits>

#include <fmt/format.h>

#include "harness/base/json.h"
#include "harness/model/metrics.h"

namespace pixbench {
namespace {

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;

template <class T>
Json schema_of();

/// Collects the fields of one JSON object.
struct ObjectSchema {
  Json schema{{"type", "object"}};

  template <class Member>
  void operator()(const Field& field, const Member& /*member*/) {
    Json& property = schema["properties"][field.name] = schema_of<Member>();
    property.merge_patch(parse_json(field.constraints));
    property["description"] = std::string_view(field.unit).empty()
                                  ? field.meaning
                                  : fmt::format("{} Unit: {}.", field.meaning, field.unit);
    if (!field.required) return;
    // A result's schema branches on its status.
    Json& branch =
        field.when == When::always ? schema : schema[field.when == When::ok ? "then" : "else"];
    branch["required"].push_back(field.name);
  }
};

template <class T>
Json schema_of() {
  if constexpr (HasFields<T>) {
    ObjectSchema object;
    const T value;
    visit_fields(value, object);
    return object.schema;
  } else if constexpr (is_optional<T>) {
    return {{"type", Json::array({schema_of<typename T::value_type>()["type"], "null"})}};
  } else if constexpr (std::is_same_v<T, PixelType>) {
    return {{"enum", known_pixel_type_names}};
  } else if constexpr (std::is_same_v<T, Status>) {
    return {{"enum", status_names}};
  } else if constexpr (std::is_same_v<T, TimingMethod>) {
    return {{"enum", timing_method_names}};
  } else if constexpr (std::is_same_v<T, CallCheck>) {
    return {{"enum", call_check_names}};
  } else if constexpr (std::is_same_v<T, ParamValue>) {
    return {{"type", {"number", "string", "array"}}};
  } else if constexpr (std::is_same_v<T, std::string>) {
    return {{"type", "string"}};
  } else if constexpr (std::is_same_v<T, bool>) {
    return {{"type", "boolean"}};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return {{"type", std::is_integral_v<T> ? "integer" : "number"}};
  } else if constexpr (requires { typename T::mapped_type; }) {
    return {{"type", "object"}, {"additionalProperties", schema_of<typename T::mapped_type>()}};
  } else {
    return {{"type", "array"}, {"items", schema_of<typename T::value_type>()}};
  }
}

void visit_result_fields(auto&& visit) {
  const Result result;
  visit_subject_fields(result, visit);
  visit_outcome_fields(result, visit);
  visit_metric_fields(Metrics{.times = {.median = 1}}, visit);
}

Json result_schema() {
  ObjectSchema object;
  visit_result_fields(object);
  Json& schema = object.schema;
  schema["if"]["properties"]["status"]["const"] = "ok";
  for (const char* time : {"best_s", "median_s", "samples_s"})
    schema["else"]["not"]["anyOf"].push_back({{"required", Json::array({time})}});
  return schema;
}

/// Collects the rows of the manual's tables. The fields of a nested object follow their parent's.
struct FieldRows {
  std::map<When, std::string>& rows;
  std::string prefix;
  When parent_when = When::always;

  template <class Member>
  void operator()(const Field& field, const Member& member) const {
    const When when = prefix.empty() ? field.when : parent_when;
    rows[when] +=
        fmt::format("| `{}{}` | {} | {} |\n", prefix, field.name, field.unit, field.meaning);
    add_nested(member, prefix + field.name, when);
  }

  template <class Member>
  void add_nested(const Member& member, const std::string& path, When when) const {
    if constexpr (HasFields<Member>) {
      visit_fields(member, FieldRows{rows, path + ".", when});
    } else if constexpr (requires { typename Member::mapped_type; }) {
      add_nested(typename Member::mapped_type(), path + ".NAME", when);
    } else if constexpr (requires { typename Member::value_type; }) {
      add_nested(typename Member::value_type(), path + "[]", when);
    }
  }
};

const char* heading_for(When when) {
  constexpr std::array headings{"Every result",
                                "A result on a device",
                                "An ok result",
                                "An ok result on a device",
                                "An ok result of an MPI job",
                                "A result that is not ok",
                                "A failed result"};
  return headings.at(static_cast<std::size_t>(when));
}

std::string field_table(const std::string& heading, const std::string& rows) {
  return fmt::format("\n## {}\n\n| Field | Unit | Meaning |\n|---|---|---|\n{}", heading, rows);
}

}  // namespace

std::string results_schema() {
  ObjectSchema object;
  const Run run;
  visit_metadata_fields(run, object);
  Json& schema = object.schema;
  schema["$schema"] = "http://json-schema.org/draft-07/schema#";
  schema["title"] = fmt::format("pixbench results, format {}", results_format);
  schema["description"] = "Readers ignore fields that they do not know. This file is generated.";
  schema["properties"]["format"]["const"] = results_format;
  schema["properties"]["results"] = {{"type", "array"},
                                     {"items", {{"$ref", "#/definitions/result"}}}};
  schema["required"].push_back("format");
  schema["required"].push_back("results");
  schema["definitions"]["result"] = result_schema();
  return json_text(schema, 2) + "\n";
}

std::string result_fields_page() {
  std::map<When, std::string> run_rows;
  const Run run;
  visit_metadata_fields(run, FieldRows{run_rows});
  std::string page = fmt::format(
      "# The fields of results.json\n\n"
      "The file is one object. Its `format` is {}, and its `results` has an entry for each variant "
      "and case.\n"
      "[Results and reports](files.md) says how to match results across runs. This page is "
      "[generated](architecture.md#adding-things).\n",
      results_format);
  page += field_table("The run", run_rows[When::always]);

  std::map<When, std::string> result_rows;
  visit_result_fields(FieldRows{result_rows});
  for (const auto& [when, rows] : result_rows) page += field_table(heading_for(when), rows);
  return page;
}

}  // namespace pixbench
