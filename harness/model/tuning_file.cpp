#include <system_error>

#include <fmt/format.h>

#include "harness/base/files.h"
#include "harness/base/json.h"
#include "harness/model/tuning.h"

namespace pixbench {

PIXBENCH_JSON_STRUCT(Tuning, format, processor, variant, type, width, height, params, threads, isa,
                     knobs)

std::string tuning_text(const Tuning& tuning) { return json_text(Json(tuning), 2) + "\n"; }

Tuning read_tuning(std::filesystem::path path) {
  if (std::error_code unreadable; std::filesystem::is_directory(path, unreadable))
    path /= tuning_file_name;
  const std::string text = read_file(path);
  try {
    Json in = parse_json(text);
    for (const char* field : {"format", "variant", "type", "knobs"}) {
      if (!in.contains(field)) throw InputError(fmt::format("it has no {}", field));
    }
    if (in["format"] != Tuning().format)
      throw InputError("its format is " + in["format"].dump() + ", and this pixbench reads 1");
    // Someone who edits the file is likely to write a number without quotes.
    for (Json& value : in["knobs"]) {
      if (value.is_number_integer()) value = value.dump();
    }
    auto tuning = in.get<Tuning>();
    if (tuning.width < 1 || tuning.height < 1) throw InputError("its size is not positive");
    tuning.path = path;
    return tuning;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is not a tuning file: {}", path.string(), error.what()));
  }
}

}  // namespace pixbench
