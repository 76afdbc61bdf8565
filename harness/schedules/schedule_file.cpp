#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/files.h"
#include "harness/base/json.h"
#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::schedules {

PIXBENCH_JSON_STRUCT(Axis, name, min, extent, fixed, grows)
PIXBENCH_JSON_STRUCT(Definition, loops, reductions, operations, calls)
PIXBENCH_JSON_STRUCT(Stage, name, is_output, is_copy, may_overcompute, rows_read, axes, definitions)

namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr int largest_factor = 1 << 16;

/// Rejects unknown keys, so that a misspelt one is not silently ignored.
void require_keys(const Json& object, const Names& keys) {
  if (!object.is_object())
    throw InputError(fmt::format("expected an object, not {:.60}", object.dump()));
  for (const auto& [key, value] : object.items()) {
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) throw not_one_of("key", key, keys);
  }
}

Split split_from(const Json& in) {
  if (!in.is_array() || in.size() < 4 || in.size() > 5)
    throw InputError(fmt::format("a split is [LOOP, OUTER, INNER, FACTOR], not {:.60}", in.dump()));
  Split split{in[0], in[1], in[2], in[3]};
  if (split.factor < 1 || split.factor > largest_factor)
    throw InputError(
        fmt::format("a split's factor is from 1 to {}, not {}", largest_factor, split.factor));
  const std::string tail = in.size() == 5 ? in[4].get<std::string>() : "guard";
  if (tail != "guard" && tail != "round_up") throw not_one_of("tail", tail, {"guard", "round_up"});
  split.rounds_up = tail == "round_up";
  return split;
}

Loops loops_from(const Json& in, Names other_keys) {
  other_keys.emplace_back("split");
  for (const auto& [key, list] : loop_lists) other_keys.emplace_back(key);
  require_keys(in, other_keys);
  Loops loops;
  for (const Json& split : in.value("split", std::vector<Json>()))
    loops.splits.push_back(split_from(split));
  for (const auto& [key, list] : loop_lists) loops.*list = in.value(key, Names());
  return loops;
}

StageSchedule stage_from(const Json& in) {
  StageSchedule stage;
  stage.loops = {loops_from(in, {"compute", "store", "with", "storage", "bounds", "updates"})};
  for (const Json& update : in.value("updates", std::vector<Json>()))
    stage.loops.push_back(loops_from(update, {}));
  stage.compute = in.value("compute", at_root);
  stage.store = in.value("store", "");
  stage.with = in.value("with", "");
  stage.storage = in.value("storage", Names());
  stage.bounds = in.value("bounds", stage.bounds);
  return stage;
}

void add_loops(const Loops& loops, OrderedJson& out) {
  for (const auto& [loop, outer, inner, factor, rounds_up] : loops.splits) {
    out["split"].push_back({loop, outer, inner, factor});
    if (rounds_up) out["split"].back().push_back("round_up");
  }
  for (const auto& [key, list] : loop_lists) {
    if (!(loops.*list).empty()) out[key] = loops.*list;
  }
}

OrderedJson stage_json(const StageSchedule& stage) {
  OrderedJson out{{"compute", stage.compute}};
  if (!stage.store.empty()) out["store"] = stage.store;
  if (!stage.with.empty()) out["with"] = stage.with;
  if (!stage.storage.empty()) out["storage"] = stage.storage;
  for (const auto& [axis, bound] : stage.bounds) out["bounds"][axis] = {bound[0], bound[1]};
  add_loops(stage.loops_of(0), out);
  for (std::size_t update = 1; update < stage.loops.size(); ++update)
    add_loops(stage.loops[update], out["updates"].emplace_back(OrderedJson::object()));
  return out;
}

}  // namespace

InputError not_one_of(const std::string& kind, const std::string& name, const Names& choices) {
  return InputError(fmt::format("unknown {} '{:.200}'; the choices are: {}", kind, name,
                                fmt::join(choices, ", ")));
}

std::string outline_text(const Outline& outline) { return json_text(outline); }
Outline parse_outline(const std::string& text) { return parse_json(text); }

std::string schedule_text(const Schedule& schedule) {
  Names lines;
  for (const auto& [name, stage] : schedule.stages)
    lines.push_back(fmt::format("\n    {}: {}", Json(name).dump(), stage_json(stage).dump()));
  return fmt::format("{{\n  \"format\": {},\n  \"stages\": {{{}\n  }}\n}}\n", schedule_format,
                     fmt::join(lines, ","));
}

Json schedule_to_json(const Schedule& schedule) { return Json::parse(schedule_text(schedule)); }

Schedule schedule_from_json(const Json& in) {
  if (!in.is_object() || !in.contains("format") || !in.contains("stages") ||
      !in["stages"].is_object())
    throw InputError("a schedule is an object with a `format`, and `stages` by name");
  if (in["format"] != schedule_format)
    throw not_one_of("format version", in["format"].dump(), {std::to_string(schedule_format)});
  require_keys(in, {"format", "stages", "comment", "$schema"});
  Schedule schedule;
  for (const auto& [name, stage] : in["stages"].items()) {
    try {
      schedule.stages[name] = stage_from(stage);
    } catch (const std::exception& error) {
      throw InputError(fmt::format("stage {:.200}: {}", name, error.what()));
    }
  }
  return schedule;
}

Schedule read_schedule(const std::filesystem::path& file) {
  const std::string text = read_text_file(file);
  try {
    return schedule_from_json(parse_json(text));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file.string(), error.what()));
  }
}

}  // namespace pixbench::schedules
