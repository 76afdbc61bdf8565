#pragma once

// A Halide schedule as data. docs/schedules.md describes its file.

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <pixbench/error.h>

namespace pixbench::schedules {

inline constexpr int schedule_format = 1;
inline constexpr int largest_factor = 1 << 16;

using Names = std::vector<std::string>;

/// The file's words for Halide's `TailStrategy`, `MemoryType` and `LoopAlignStrategy`.
inline const Names tail_names{
    "guard",           "round_up",         "shift_inwards",           "predicate",
    "predicate_loads", "predicate_stores", "shift_inwards_and_blend", "round_up_and_blend"};
inline const Names memory_names{"heap", "stack", "register"};
inline const Names alignment_names{"align_start", "align_end", "no_align"};

struct Split {
  std::string loop, outer, inner;
  int factor = 1;
  std::string tail = "guard";
};

struct Fuse {
  std::string inner, outer, fused;
};

struct Prefetch {
  /// The stage whose values are fetched. An input is named by the stage that reads it.
  std::string stage;
  std::string at, from;
  int offset = 1;
};

/// The loops of one definition.
struct Loops {
  std::vector<Split> splits;
  /// These follow the splits, except the splits of the loops that they make.
  std::vector<Fuse> fuses;
  /// Innermost first.
  Names order;
  Names vectorize, unroll, parallel, gpu_blocks, gpu_threads, always_partition;
  /// Unset means all loops outside the innermost serial one.
  std::optional<Names> never_partition;
  std::vector<Prefetch> prefetches;
  bool atomic = false;
  bool allow_race_conditions = false;
};

/// The lists of `Loops`, by their names in the file.
inline constexpr std::array<std::pair<const char*, Names Loops::*>, 7> loop_lists{
    {{"order", &Loops::order},
     {"vectorize", &Loops::vectorize},
     {"unroll", &Loops::unroll},
     {"parallel", &Loops::parallel},
     {"gpu_blocks", &Loops::gpu_blocks},
     {"gpu_threads", &Loops::gpu_threads},
     {"always_partition", &Loops::always_partition}}};

inline const std::string at_root = "root";
/// Computes a stage that has updates wherever one of its values is used.
inline const std::string at_each_use = "inline";

struct StageSchedule {
  /// `root`, `inline`, or a site such as `output.y`.
  std::string compute = at_root;
  /// Empty means that the stage is stored where it is computed.
  std::string store;
  /// Empty means that its memory is allocated where it is stored.
  std::string hoist;
  /// This is one of `memory_names`, or empty to let Halide choose.
  std::string memory;
  bool async = false;
  /// Fuses this stage's loops with another stage's, down to the named loop (`compute_with`).
  std::string with;
  /// This is one of `alignment_names`, or empty to let Halide choose.
  std::string with_alignment;
  /// Axes, innermost first. Empty means as declared.
  Names storage;
  /// An axis's first coordinate and its extent.
  std::map<std::string, std::array<int, 2>> bounds;
  /// Each of these maps an axis to the number that Halide's directive of that name takes.
  std::map<std::string, int> fold_storage, align_storage, bound_extent, align_bounds;
  /// The first entry is for the pure definition, and the rest are for the updates. A definition
  /// without an entry keeps its declared loops.
  std::vector<Loops> loops;

  [[nodiscard]] const Loops& loops_of(std::size_t definition) const {
    static const Loops plain;
    return definition < loops.size() ? loops[definition] : plain;
  }
};

/// The maps of `StageSchedule`, by their names in the file and in Halide.
inline constexpr std::array<std::pair<const char*, std::map<std::string, int> StageSchedule::*>, 4>
    axis_numbers{{{"fold_storage", &StageSchedule::fold_storage},
                  {"align_storage", &StageSchedule::align_storage},
                  {"bound_extent", &StageSchedule::bound_extent},
                  {"align_bounds", &StageSchedule::align_bounds}}};

/// A stage that the schedule adds, with `in` or `clone_in`.
struct Wrapper {
  std::string name;
  std::string of;
  /// The consumers that read it instead. Empty means all that have no other wrapper.
  Names in;
  /// A clone computes the values again, and any other wrapper copies them.
  bool clone = false;
};

struct Schedule {
  /// A stage without an entry is inlined if possible, and otherwise computed at root.
  std::map<std::string, StageSchedule> stages;
  std::vector<Wrapper> wrappers;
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
