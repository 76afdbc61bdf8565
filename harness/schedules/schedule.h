#pragma once

// A Halide schedule as data. docs/schedules.md describes its file.

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <pixbench/error.h>

namespace pixbench::schedules {

inline constexpr int schedule_format = 1;

struct Split {
  std::string loop, outer, inner;
  int factor = 1;
  /// Selects `TailStrategy::RoundUp`, which computes past the end, instead of `GuardWithIf`.
  bool rounds_up = false;
};

using Names = std::vector<std::string>;

/// The loops of one definition.
struct Loops {
  std::vector<Split> splits;
  /// Innermost first.
  Names order;
  Names vectorize, unroll, parallel, gpu_blocks, gpu_threads;
};

/// The lists of `Loops`, by their names in the file.
inline constexpr std::array<std::pair<const char*, Names Loops::*>, 6> loop_lists{
    {{"order", &Loops::order},
     {"vectorize", &Loops::vectorize},
     {"unroll", &Loops::unroll},
     {"parallel", &Loops::parallel},
     {"gpu_blocks", &Loops::gpu_blocks},
     {"gpu_threads", &Loops::gpu_threads}}};

inline const std::string at_root = "root";

struct StageSchedule {
  /// `root`, or a site such as `output.y`.
  std::string compute = at_root;
  /// Empty means that the stage is stored where it is computed.
  std::string store;
  /// Fuses this output's loops with another output's, down to the named loop (`compute_with`).
  std::string with;
  /// Axes, innermost first. Empty means as declared.
  Names storage;
  /// An axis's first coordinate and its extent.
  std::map<std::string, std::array<int, 2>> bounds;
  /// The first entry is for the pure definition, and the rest are for the updates. A definition
  /// without an entry keeps its declared loops.
  std::vector<Loops> loops;

  [[nodiscard]] const Loops& loops_of(std::size_t definition) const {
    static const Loops plain;
    return definition < loops.size() ? loops[definition] : plain;
  }
};

struct Schedule {
  /// A stage without an entry is inlined if possible, and otherwise computed at root.
  std::map<std::string, StageSchedule> stages;
};

/// The error for a name that is none of the choices.
InputError not_one_of(const std::string& kind, const std::string& name, const Names& choices);

nlohmann::json schedule_to_json(const Schedule& schedule);
/// These two throw `InputError`.
Schedule schedule_from_json(const nlohmann::json& in);
Schedule read_schedule(const std::filesystem::path& file);
/// The file's text, with a stage on each line. Equal schedules give equal text.
std::string schedule_text(const Schedule& schedule);

}  // namespace pixbench::schedules
