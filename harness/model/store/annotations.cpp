#include "harness/model/store/annotations.h"

#include <algorithm>

#include "harness/base/files.h"
#include "harness/model/run_json.h"
#include "harness/model/store/store_files.h"

namespace pixbench {

PIXBENCH_JSON_STRUCT(AcknowledgedFinding, kind, variant, case_label, machine, branch, after, until,
                     ratio, status, run)
PIXBENCH_JSON_STRUCT(Acknowledgement, reason, findings)
PIXBENCH_JSON_STRUCT(Rename, from, to)

namespace {

namespace fs = std::filesystem;

// They have folders of their own, in which older releases do not look.
constexpr const char* acknowledgements_folder = "acknowledgements";
constexpr const char* renames_folder = "renames";

template <class Annotation>
std::vector<Annotation> read_folder(const fs::path& folder,
                                    std::initializer_list<const char*> fields,
                                    std::vector<std::string>& complaints) {
  std::vector<Annotation> all;
  if (!fs::exists(folder)) return all;
  for (const fs::path& file : json_files_in(folder)) {
    try {
      all.push_back(parse_file(file, read_text_file(file), [&](const Json& in) {
        require_fields(in, fields);
        if (in.value("format", Json()) != results_format)
          throw InputError("it does not have format 1: upgrade pixbench");
        return in.get<Annotation>();
      }));
    } catch (const InputError& error) {
      complaints.emplace_back(error.what());
    }
  }
  return all;
}

fs::path write_annotation(const fs::path& folder, Json annotation) {
  annotation["format"] = results_format;
  const std::string text = json_text(annotation, 1) + "\n";
  make_folder(folder);
  write_file(place_in(folder, text), text);
  return place_in(folder, text);
}

}  // namespace

std::string Annotations::current_name(std::string variant) const {
  std::vector<std::string> met;
  while (std::find(met.begin(), met.end(), variant) == met.end()) {
    const auto next = std::find_if(renames.begin(), renames.end(),
                                   [&](const Rename& rename) { return rename.from == variant; });
    if (next == renames.end()) return variant;
    met.push_back(std::exchange(variant, next->to));
  }
  // Parallel jobs or edits can make a cycle, whose names must all lead to the same one.
  return *std::min_element(std::find(met.begin(), met.end(), variant), met.end());
}

Annotations read_annotations(const fs::path& store, std::vector<std::string>& complaints) {
  return {read_folder<Acknowledgement>(store / acknowledgements_folder, {"reason", "findings"},
                                       complaints),
          read_folder<Rename>(store / renames_folder, {"from", "to"}, complaints)};
}

fs::path annotate(const fs::path& store, const Acknowledgement& acknowledgement) {
  return write_annotation(store / acknowledgements_folder, acknowledgement);
}

fs::path annotate(const fs::path& store, const Rename& rename) {
  return write_annotation(store / renames_folder, rename);
}

}  // namespace pixbench
