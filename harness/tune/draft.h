#pragma once

#include <map>
#include <optional>
#include <string>

#include "harness/tune/patterns.h"

namespace pixbench::tune {

/// Where a stage is wanted, by the role of its consumer's loop.
enum class Place { inlined, whole, strip, tile, row, sliding_row, vector };

/// A schedule that is being changed. A change may take the loops from under other stages, so
/// `finish` moves each to the nearest place that is valid.
class Draft {
 public:
  Draft(const Outline& outline, bool on_gpu, Schedule schedule);

  /// Nothing for a stage that is inlined.
  [[nodiscard]] std::optional<Pattern> pattern(const Stage& stage) const;
  [[nodiscard]] bool is_whole(const Stage& stage) const;

  void set_pattern(const Stage& stage, const Pattern& pattern);
  /// Keeps its pattern if it has one, or else gives it `fresh`.
  void move(const Stage& stage, Place place, const Pattern& fresh);
  /// By `steps` of the loops around it: inwards if positive.
  void nudge(const Stage& stage, int steps);
  void copy(const Stage& stage, const Schedule& from);
  /// Lets the outputs share their loops, or parts them.
  void toggle_shared_outputs();

  Schedule finish();

 private:
  struct Wish {
    std::optional<Place> place;
    std::optional<Pattern> pattern;
    int steps = 0;
  };

  void limit_inlining();
  void guard_lookups();
  void share_output_loops();
  void settle(const Stage& stage, const Sites& sites, StageSchedule& entry);
  /// How many of the sites lie around the stage.
  [[nodiscard]] std::size_t depth_for(const Wish& wish, const Sites& sites,
                                      const StageSchedule& entry) const;
  [[nodiscard]] bool has_role(const Site& site, Place place) const;

  const Outline& outline_;
  bool on_gpu_;
  Schedule schedule_;
  std::map<std::string, Wish> wishes_;
  std::map<std::string, AxisRoles> roles_;
  bool shares_outputs_ = false;
};

}  // namespace pixbench::tune
