#include "harness/model/run_json.h"

#include <string_view>

#include <fmt/format.h>

namespace pixbench {

void require_fields(const Json& in, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!in.contains(name)) throw InputError(fmt::format("the field {} is missing", name));
  }
}

Json metadata_to_json(const Run& run) {
  Json out{{"format", results_format}};
  visit_metadata_fields(run,
                        [&](const Field& field, const auto& member) { out[field.name] = member; });
  // A store names each file by its content, so a run stored before must keep the same text.
  if (run.left_out.empty()) out.erase("left_out");
  if (run.source.parents.empty()) out["source"].erase("parents");
  return out;
}

Run metadata_from_json(const Json& in) {
  Run run;
  visit_metadata_fields(
      run, [&](const Field& field, auto& member) { read_field(in, field.name, member); });
  return run;
}

Json subject_to_json(const Result& result) {
  Json out;
  visit_subject_fields(result, result_writer(result, out));
  if (result.threads == all_threads) out["threads"] = "all";
  return out;
}

Result subject_from_json(const Json& in) {
  require_fields(in, {"case", "variant"});
  Result result;
  const bool uses_all_threads = in.value("threads", Json()) == "all";
  visit_subject_fields(result, [&](const Field& field, auto& member) {
    if (!uses_all_threads || field.name != std::string_view("threads"))
      result_reader(in, result)(field, member);
  });
  if (uses_all_threads) result.threads = all_threads;
  if (result.ranks && *result.ranks < 1) throw InputError("the field ranks must be 1 or more");
  return result;
}

}  // namespace pixbench
