#include <algorithm>
#include <filesystem>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/files.h"
#include "harness/base/json.h"
#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::schedules {

PIXBENCH_JSON_STRUCT(Axis, name, min, extent, fixed, grows, is_known)
PIXBENCH_JSON_STRUCT(Definition, loops, reductions, domain, operations, calls)
PIXBENCH_JSON_STRUCT(Stage, name, func_index, is_output, is_input, is_extern_argument, is_copy,
                     may_overcompute, rows_read, axes, definitions)

namespace {

using OrderedJson = nlohmann::ordered_json;

/// Rejects unknown keys, so that a misspelt one is not silently ignored.
void require_keys(const Json& object, const Names& keys) {
  if (!object.is_object())
    throw InputError(fmt::format("expected an object, not {:.60}", object.dump()));
  for (const auto& [key, value] : object.items()) {
    if (std::find(keys.begin(), keys.end(), key) == keys.end()) throw not_one_of("key", key, keys);
  }
}

void require_length(const Json& in, std::size_t least, std::size_t most, const std::string& form) {
  if (!in.is_array() || in.size() < least || in.size() > most)
    throw InputError(fmt::format("{}, not {:.60}", form, in.dump()));
}

int factor_from(const Json& in, const std::string& what) {
  const int factor = in;
  if (factor < 1 || factor > largest_factor)
    throw InputError(fmt::format("{} is from 1 to {}, not {}", what, largest_factor, factor));
  return factor;
}

std::string word_from(const Json& in, const std::string& kind, const Names& choices) {
  std::string word = in;
  if (std::find(choices.begin(), choices.end(), word) == choices.end())
    throw not_one_of(kind, word, choices);
  return word;
}

std::vector<Json> list_at(const Json& in, const char* key) {
  return in.value(key, std::vector<Json>());
}

Loops loops_from(const Json& in, Names other_keys) {
  other_keys.insert(other_keys.end(), {"split", "fuse"});
  for (const auto& [key, list] : loop_lists) other_keys.emplace_back(key);
  other_keys.insert(other_keys.end(),
                    {"never_partition", "prefetch", "atomic", "allow_race_conditions"});
  require_keys(in, other_keys);
  Loops loops{.atomic = in.value("atomic", false),
              .allow_race_conditions = in.value("allow_race_conditions", false)};
  for (const Json& split : list_at(in, "split")) {
    require_length(split, 4, 5, "a split is [LOOP, OUTER, INNER, FACTOR]");
    loops.splits.push_back(
        {split[0], split[1], split[2], factor_from(split[3], "a split's factor")});
    if (split.size() == 5) loops.splits.back().tail = word_from(split[4], "tail", tail_names);
  }
  for (const Json& fuse : list_at(in, "fuse")) {
    require_length(fuse, 3, 3, "a fuse is [INNER, OUTER, FUSED]");
    loops.fuses.push_back({fuse[0], fuse[1], fuse[2]});
  }
  for (const Json& prefetch : list_at(in, "prefetch")) {
    require_length(prefetch, 4, 4, "a prefetch is [STAGE, AT, FROM, OFFSET]");
    loops.prefetches.push_back({prefetch[0], prefetch[1], prefetch[2], prefetch[3]});
  }
  for (const auto& [key, list] : loop_lists) loops.*list = in.value(key, Names());
  if (in.contains("never_partition")) loops.never_partition = in["never_partition"].get<Names>();
  return loops;
}

StageSchedule stage_from(const Json& in) {
  Names keys{"compute", "store",          "hoist",   "memory", "async",
             "with",    "with_alignment", "storage", "bounds", "updates"};
  for (const auto& [key, numbers] : axis_numbers) keys.emplace_back(key);
  StageSchedule stage;
  stage.loops = {loops_from(in, keys)};
  for (const Json& update : list_at(in, "updates")) stage.loops.push_back(loops_from(update, {}));
  stage.compute = in.value("compute", at_root);
  stage.store = in.value("store", "");
  stage.hoist = in.value("hoist", "");
  if (in.contains("memory")) stage.memory = word_from(in["memory"], "memory", memory_names);
  stage.async = in.value("async", false);
  stage.with = in.value("with", "");
  if (in.contains("with_alignment"))
    stage.with_alignment = word_from(in["with_alignment"], "alignment", alignment_names);
  stage.storage = in.value("storage", Names());
  stage.bounds = in.value("bounds", stage.bounds);
  for (const auto& [key, numbers] : axis_numbers) {
    for (const auto& [axis, number] : in.value(key, std::map<std::string, Json>()))
      (stage.*numbers)[axis] = factor_from(number, key);
  }
  return stage;
}

Wrapper wrapper_from(const Json& in) {
  require_keys(in, {"name", "of", "in", "clone"});
  Wrapper wrapper{in.at("name"), in.at("of"), in.value("in", Names()), in.value("clone", false)};
  if (wrapper.clone && wrapper.in.empty()) throw InputError("a clone needs `in`");
  return wrapper;
}

void add_loops(const Loops& loops, OrderedJson& out) {
  for (const auto& [loop, outer, inner, factor, tail] : loops.splits) {
    out["split"].push_back({loop, outer, inner, factor});
    if (tail != Split().tail) out["split"].back().push_back(tail);
  }
  for (const auto& [inner, outer, fused] : loops.fuses)
    out["fuse"].push_back({inner, outer, fused});
  for (const auto& [key, list] : loop_lists) {
    if (!(loops.*list).empty()) out[key] = loops.*list;
  }
  if (loops.never_partition) out["never_partition"] = *loops.never_partition;
  for (const auto& [stage, at, from, offset] : loops.prefetches)
    out["prefetch"].push_back({stage, at, from, offset});
  if (loops.atomic) out["atomic"] = true;
  if (loops.allow_race_conditions) out["allow_race_conditions"] = true;
}

OrderedJson stage_json(const StageSchedule& stage) {
  OrderedJson out{{"compute", stage.compute}};
  for (const auto& [key, word] : {std::pair("store", stage.store),
                                  {"hoist", stage.hoist},
                                  {"memory", stage.memory},
                                  {"with", stage.with},
                                  {"with_alignment", stage.with_alignment}}) {
    if (!word.empty()) out[key] = word;
  }
  if (stage.async) out["async"] = true;
  if (!stage.storage.empty()) out["storage"] = stage.storage;
  for (const auto& [axis, bound] : stage.bounds) out["bounds"][axis] = {bound[0], bound[1]};
  for (const auto& [key, numbers] : axis_numbers) {
    for (const auto& [axis, number] : stage.*numbers) out[key][axis] = number;
  }
  add_loops(stage.loops_of(0), out);
  for (std::size_t update = 1; update < stage.loops.size(); ++update)
    add_loops(stage.loops[update], out["updates"].emplace_back(OrderedJson::object()));
  return out;
}

std::string wrappers_text(const std::vector<Wrapper>& wrappers) {
  if (wrappers.empty()) return "";
  Names lines;
  for (const Wrapper& wrapper : wrappers) {
    OrderedJson out{{"name", wrapper.name}, {"of", wrapper.of}};
    if (!wrapper.in.empty()) out["in"] = wrapper.in;
    if (wrapper.clone) out["clone"] = true;
    lines.push_back("\n    " + out.dump());
  }
  return fmt::format("  \"wrappers\": [{}\n  ],\n", fmt::join(lines, ","));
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
  return fmt::format("{{\n  \"format\": {},\n{}  \"stages\": {{{}\n  }}\n}}\n", schedule_format,
                     wrappers_text(schedule.wrappers), fmt::join(lines, ","));
}

Json schedule_to_json(const Schedule& schedule) { return Json::parse(schedule_text(schedule)); }

Schedule schedule_from_json(const Json& in) {
  if (!in.is_object() || !in.contains("format") || !in.contains("stages") ||
      !in["stages"].is_object())
    throw InputError("a schedule is an object with a `format`, and `stages` by name");
  if (in["format"] != schedule_format)
    throw not_one_of("format version", in["format"].dump(), {std::to_string(schedule_format)});
  require_keys(in, {"format", "stages", "wrappers", "comment", "$schema"});
  Schedule schedule;
  try {
    for (const Json& wrapper : list_at(in, "wrappers"))
      schedule.wrappers.push_back(wrapper_from(wrapper));
  } catch (const std::exception& error) {
    throw InputError(fmt::format("wrapper {}: {}", schedule.wrappers.size() + 1, error.what()));
  }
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
