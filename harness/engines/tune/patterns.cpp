#include "harness/engines/tune/patterns.h"

#include <algorithm>
#include <bit>

namespace pixbench::tune {
namespace {

constexpr std::int64_t most_unrolled = 4;

/// Builds one definition's loops from the inside out.
class LoopWriter {
 public:
  LoopWriter(const Stage& stage, std::size_t definition, const Pattern& pattern,
             StageSchedule& entry)
      : roles_(stage),
        definition_(stage.definitions[definition]),
        pattern_(pattern),
        entry_(entry),
        rounds_up_(definition == 0 && stage.may_overcompute && !stage.is_output),
        // An update that computes its own store coordinates is not vectorised, since it would
        // scatter.
        takes_lanes_(std::ssize(definition_.loops) - definition_.reductions ==
                     std::ssize(stage.axes)) {}

  Loops for_cpu(bool is_whole) {
    if (is_whole) split_tiles();
    const bool small_first = !entry_.storage.empty();
    if (small_first) fill_lanes_with_small_axes();
    if (has(roles_.x) && !small_first && takes_lanes_) {
      loops_.vectorize.push_back(split_off(roles_.x, pattern_.lanes));
    } else if (has(roles_.x) && pattern_.unroll > 1) {
      loops_.unroll.push_back(split_off(roles_.x, pattern_.unroll));
    }
    if (pattern_.x_outside) add_inner_loops();
    add({roles_.x});
    add_small_and_domain();
    add({roles_.y, "xo", "yo"});
    if (is_whole && has(roles_.y)) loops_.parallel = {has("yo") ? "yo" : roles_.y};
    return loops_;
  }

  Loops for_gpu(Setting setting) {
    if (setting == Setting::gpu_whole) split_tiles();
    add_inner_loops();
    add({roles_.x, roles_.y, "xo", "yo"});
    for (const auto& [axis, tile] : {std::pair(roles_.x, "xo"), std::pair(roles_.y, "yo")}) {
      if (has(axis) && setting != Setting::gpu_thread) loops_.gpu_threads.push_back(axis);
      if (has(tile)) loops_.gpu_blocks.emplace_back(tile);
    }
    return loops_;
  }

 private:
  [[nodiscard]] bool has(const std::string& loop) const {
    return contains(final_loops(definition_, {loops_.splits}), loop);
  }

  void add(const Names& names) {
    for (const std::string& name : names) {
      if (has(name) && !contains(loops_.order, name)) loops_.order.push_back(name);
    }
  }

  void split_tiles() {
    if (has(roles_.x) && pattern_.tile_width > 0 && !has("xo"))
      loops_.splits.push_back({roles_.x, "xo", roles_.x, pattern_.tile_width});
    if (has(roles_.y) && pattern_.tile_height > 0 && !has("yo"))
      loops_.splits.push_back({roles_.y, "yo", roles_.y, pattern_.tile_height});
  }

  /// Splits the axis, adds the inner loop next in the loop order, and returns that loop's name.
  std::string split_off(const std::string& axis, int factor) {
    std::string inner = axis + "i";
    while (has(inner)) inner += "i";
    if (axis == roles_.x && has("xo")) factor = std::min(factor, pattern_.tile_width);
    const bool rounds_up = rounds_up_ && !(axis == roles_.x && has("xo"));
    loops_.splits.push_back({axis, axis, inner, factor, rounds_up ? "round_up" : "guard"});
    add({inner});
    return inner;
  }

  void bound(const Axis& axis) {
    entry_.bounds[axis.name] = {static_cast<int>(axis.min), static_cast<int>(axis.extent)};
  }

  void fill_lanes_with_small_axes() {
    std::int64_t room = std::max(pattern_.lanes, 2);
    for (const Axis& axis : roles_.small) {
      if (!has(axis.name) || room < 2) return;
      if (!axis.fixed || axis.extent > room) {
        const auto width = std::min<std::uint64_t>(std::bit_floor<std::uint64_t>(room),
                                                   std::bit_ceil<std::uint64_t>(axis.extent));
        return loops_.vectorize.push_back(split_off(axis.name, static_cast<int>(width)));
      }
      bound(axis);
      add({axis.name});
      loops_.vectorize.push_back(axis.name);
      room /= axis.extent;
    }
  }

  void add_inner_loops() {
    for (const Axis& axis : roles_.small) {
      if (!axis.fixed || axis.extent > most_unrolled || !has(axis.name) ||
          contains(loops_.order, axis.name))
        continue;
      bound(axis);
      add({axis.name});
      loops_.unroll.push_back(axis.name);
    }
    add_small_and_domain();
  }

  void add_small_and_domain() {
    add({definition_.loops.begin(), definition_.loops.begin() + definition_.reductions});
    for (const Axis& axis : roles_.small) add({axis.name});
  }

  AxisRoles roles_;
  const Definition& definition_;
  Pattern pattern_;
  StageSchedule& entry_;
  bool rounds_up_;
  bool takes_lanes_;
  Loops loops_;
};

}  // namespace

void apply_pattern(const Stage& stage, const Pattern& pattern, Setting setting,
                   StageSchedule& entry) {
  const AxisRoles roles(stage);
  entry.storage.clear();
  entry.bounds.clear();
  entry.bound_extent.clear();
  entry.loops.clear();
  if (pattern.small_first && !stage.is_output && !roles.small.empty()) {
    for (const Axis& axis : roles.small) entry.storage.push_back(axis.name);
    for (const Axis& axis : stage.axes) {
      if (!contains(entry.storage, axis.name)) entry.storage.push_back(axis.name);
    }
  }
  for (std::size_t definition = 0; definition < stage.definitions.size(); ++definition) {
    LoopWriter writer(stage, definition, pattern, entry);
    entry.loops.push_back(setting <= Setting::inside ? writer.for_cpu(setting == Setting::whole)
                                                     : writer.for_gpu(setting));
  }
}

Pattern pattern_of(const Stage& stage, const StageSchedule& entry) {
  const AxisRoles roles(stage);
  Pattern pattern{.lanes = 1,
                  .small_first = !entry.storage.empty() && entry.storage.front() != roles.x};
  const Loops& first = entry.loops_of(0);
  for (const Split& split : first.splits) {
    if (split.outer == "xo") pattern.tile_width = split.factor;
    if (split.outer == "yo") pattern.tile_height = split.factor;
    if (contains(first.vectorize, split.inner)) pattern.lanes *= split.factor;
  }
  for (const auto& [axis, bound] : entry.bounds)
    pattern.lanes *= contains(first.vectorize, axis) ? bound[1] : 1;
  pattern.lanes =
      static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(pattern.lanes, 2, 64))));
  for (const Loops& loops : entry.loops) {
    for (const Split& split : loops.splits) {
      if (contains(loops.unroll, split.inner)) pattern.unroll = split.factor;
    }
    // `x_outside` holds if only y and the tile loops enclose the loop over x.
    const auto x = std::find(loops.order.begin(), loops.order.end(), roles.x);
    pattern.x_outside = x != loops.order.end() &&
                        std::all_of(x + 1, loops.order.end(), [&](const std::string& loop) {
                          return loop == roles.y || loop == "xo" || loop == "yo";
                        });
  }
  return pattern;
}

}  // namespace pixbench::tune
