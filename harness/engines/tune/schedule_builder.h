#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/engines/tune/patterns.h"

namespace pixbench::tune {

/// A stage's requested placement, named by the role of the consumer's loop that is to enclose it.
enum class Place { inlined, whole, strip, tile, row, sliding_row, vector };

/// Edits a schedule. An edit may remove the loops in which other stages are computed, so `finish`
/// moves each such stage to the nearest valid site.
class ScheduleBuilder {
 public:
  ScheduleBuilder(const Outline& outline, bool on_gpu, Schedule schedule);

  /// Returns the stage's pattern, or nothing if the stage is inlined.
  [[nodiscard]] std::optional<Pattern> pattern(const Stage& stage) const;
  [[nodiscard]] bool is_whole(const Stage& stage) const;

  void set_pattern(const Stage& stage, const Pattern& pattern);
  /// Requests a placement for the stage. The stage keeps its pattern, or gets `fresh` if it has
  /// none.
  void move(const Stage& stage, Place place, const Pattern& fresh);
  /// Moves the stage by `steps` loop levels, inwards if `steps` is positive.
  void nudge(const Stage& stage, int steps);
  void copy(const Stage& stage, const Schedule& from);
  /// Returns the stage's entry, to be edited in place, or null if the stage is inlined.
  StageSchedule* directives(const Stage& stage);
  /// Switches between outputs that share their loops and outputs with separate loops.
  void toggle_shared_outputs();

  Schedule finish();

 private:
  struct RequestedPlacement {
    std::optional<Place> place;
    std::optional<Pattern> pattern;
    int steps = 0;
  };

  void limit_inlining();
  void guard_lookups();
  /// Returns true if any two stages stopped sharing their loops.
  bool separate_edited_stages();
  void share_output_loops();
  void settle(const Stage& stage, const Sites& possible, StageSchedule& entry);
  /// Returns how many of `sites` should enclose the stage.
  [[nodiscard]] std::size_t depth_for(const RequestedPlacement& request, const Sites& sites,
                                      const StageSchedule& entry) const;
  [[nodiscard]] bool has_role(const Site& site, Place place) const;

  const Outline& outline_;
  bool on_gpu_;
  Schedule schedule_;
  std::map<std::string, RequestedPlacement> requests_;
  std::map<std::string, AxisRoles> roles_;
  bool shares_outputs_ = false;
};

}  // namespace pixbench::tune
