#include "harness/engines/tune/genetic_operators.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <regex>

namespace pixbench::tune {
namespace {

constexpr double fresh_share = 0.05;
constexpr double crossover_share = 0.2;
constexpr int tournament_size = 3;

const std::vector<int> any_lanes{2, 4, 8, 8, 16, 16, 16, 32, 32, 64};
const std::vector<int> tile_widths{0, 0, 64, 128, 256, 256, 512, 1024};
const std::vector<int> tile_heights{4, 8, 16, 16, 32, 32, 64, 128, 256};
const std::vector<int> gpu_tile_sides{4, 8, 8, 16, 16, 32};

/// Estimates how much a change to the stage could matter. The power of 0.3 gives small stages a
/// chance of being picked too.
double weight_of(const Stage& stage) {
  double work = 1;
  for (const Axis& axis : stage.axes)
    work *= static_cast<double>(std::max<std::int64_t>(axis.extent, 1));
  return std::pow(work, 0.3) *
         (stage.is_copy && !stage.is_output ? 0.04
                                            : static_cast<double>(stage.definitions.size())) *
         (stage.is_output ? 2 : 1);
}

bool reads(const Stage& consumer, const Stage& producer) {
  return std::any_of(
      consumer.definitions.begin(), consumer.definitions.end(),
      [&](const Definition& definition) { return definition.calls.contains(producer.name); });
}

}  // namespace

GeneticOperators::GeneticOperators(const Outline& outline, bool on_gpu, std::uint64_t seed)
    : outline_(outline), on_gpu_(on_gpu), random_(seed) {
  static const std::regex number(R"(_?\d+)");
  for (const Stage& stage : outline) {
    const std::string name = std::regex_replace(stage.name, number, "");
    auto family = std::find_if(families_.begin(), families_.end(),
                               [&](const Family& other) { return other.name == name; });
    if (family == families_.end()) family = families_.insert(family, {name});
    family->stages.push_back(&stage);
    if (weight_of(stage) > weight_of(*family->stages.front()))
      std::swap(family->stages.front(), family->stages.back());
    for (const Definition& definition : stage.definitions) {
      for (const auto& [producer, count] : definition.calls) uses_[producer] += count;
    }
  }
}

// The standard distributions differ between libraries, and a seed must give the same sequence with
// all of them.
bool GeneticOperators::chance(double probability) {
  return std::ldexp(static_cast<double>(random_()), -64) < probability;
}

std::size_t GeneticOperators::by_weight(const std::vector<double>& weights) {
  double left = std::reduce(weights.begin(), weights.end());
  std::size_t index = 0;
  while (index + 1 < weights.size() && !chance(weights[index] / left)) left -= weights[index++];
  return index;
}

Schedule GeneticOperators::plain() const {
  ScheduleBuilder builder(outline_, on_gpu_, {});
  for (const Stage& stage : outline_) {
    if (!stage.is_copy)
      builder.move(stage, Place::whole, {.x_outside = stage.definitions.size() > 1});
  }
  return builder.finish();
}

Pattern GeneticOperators::random_pattern() {
  return {.lanes = one_of<int>({8, 16, 16, 32}),
          .tile_width = one_of(on_gpu_ ? gpu_tile_sides : tile_widths),
          .tile_height = one_of(on_gpu_ ? gpu_tile_sides : tile_heights),
          .unroll = one_of<int>({1, 1, 2, 4}),
          .small_first = chance(0.6),
          .x_outside = chance(0.3)};
}

/// Favours placements that compute nothing twice. A higher `fusion`, from 0 to 1, favours
/// placements inside a consumer's loops.
Place GeneticOperators::random_place(const Stage& stage, double fusion) {
  if (stage.is_copy && chance(0.97)) return Place::inlined;
  if (chance(uses_[stage.name] == 1 ? 0.45 : 0.12)) return Place::inlined;
  if (on_gpu_)
    return chance(fusion / 2) ? one_of<Place>({Place::tile, Place::vector}) : Place::whole;
  if (AxisRoles(stage).y.empty()) return Place::whole;
  if (stage.rows_read == 1)
    return chance(0.9) ? Place::row : one_of<Place>({Place::tile, Place::vector});
  return chance(fusion) ? one_of<Place>({Place::tile, Place::sliding_row}) : Place::whole;
}

/// Returns a placement that computes nothing twice. A stage that only broadcasts its input over an
/// axis is inlined instead of stored.
Place GeneticOperators::natural_place(const Stage& stage) {
  const std::size_t small_axes = AxisRoles(stage).small.size();
  bool is_repeated = false;
  bool spreads = small_axes > 0 && stage.can_be_inlined();
  for (const Stage& other : outline_) {
    const AxisRoles roles(other);
    is_repeated |= reads(other, stage) && roles.small.size() > small_axes;
    spreads &= !reads(stage, other) || roles.y.empty() || roles.small.size() < small_axes;
  }
  if (stage.is_copy) return Place::inlined;
  if (AxisRoles(stage).y.empty()) return Place::whole;
  if (spreads || (uses_[stage.name] == 1 && !is_repeated)) return Place::inlined;
  return stage.rows_read == 1 && !on_gpu_ ? Place::row : Place::whole;
}

Offspring GeneticOperators::fresh() {
  // The stages share one default pattern, since a layout helps only if neighbouring stages use it
  // too.
  const Pattern usual = random_pattern();
  const double fusion = one_of<double>({0.1, 0.4, 0.8});
  // In a long pipeline one bad choice hides all the good ones, so only a few families deviate from
  // the defaults.
  const double deviation_chance =
      one_of<double>({0, 0, 1, 4}) / static_cast<double>(families_.size());
  ScheduleBuilder builder(outline_, on_gpu_, {});
  for (const Family& family : families_) {
    Pattern pattern = chance(deviation_chance) ? random_pattern() : usual;
    pattern.small_first = usual.small_first;
    const bool deviates = chance(deviation_chance);
    const Place place = random_place(*family.stages.front(), fusion);
    for (const Stage* stage : family.stages)
      builder.move(*stage, deviates ? place : natural_place(*stage), pattern);
  }
  if (chance(0.5)) builder.toggle_shared_outputs();
  return {builder.finish(), "fresh"};
}

const Schedule& GeneticOperators::tournament(const std::vector<Schedule>& population) {
  std::size_t best = population.size();
  for (int draw = 0; draw < tournament_size; ++draw)
    best = std::min<std::size_t>(best, random_() % population.size());
  return population[best];
}

Offspring GeneticOperators::breed(const std::vector<Schedule>& population) {
  if (chance(fresh_share)) return fresh();
  // Compiling is expensive, so the fastest schedule gets more children than tournament selection
  // alone would give it.
  ScheduleBuilder builder(outline_, on_gpu_,
                          chance(0.4) ? population.front() : tournament(population));
  std::string origin;
  if (population.size() > 1 && chance(crossover_share)) {
    cross(builder, tournament(population));
    origin = "crossover";
  } else {
    origin = mutate(builder);
  }
  while (chance(0.25)) origin += ", " + mutate(builder);
  return {builder.finish(), origin};
}

void GeneticOperators::cross(ScheduleBuilder& builder, const Schedule& other) {
  // Neighbouring stages depend on one another, so crossover switches parents only occasionally.
  bool takes = chance(0.5);
  for (const Family& family : families_) {
    takes = takes != chance(0.3);
    for (const Stage* stage : family.stages) {
      if (takes) builder.copy(*stage, other);
    }
  }
}

GeneticOperators::Family GeneticOperators::pick_stages(const ScheduleBuilder& builder,
                                                       bool only_computed) {
  std::vector<double> weights;
  for (const Family& family : families_) {
    const bool computed = std::any_of(family.stages.begin(), family.stages.end(),
                                      [&](const Stage* stage) { return builder.pattern(*stage); });
    weights.push_back(computed || !only_computed ? weight_of(*family.stages.front()) : 1e-9);
  }
  const Family& family = families_[by_weight(weights)];
  if (family.stages.size() > 1 && chance(0.6)) return {"every " + family.name, family.stages};
  weights.clear();
  for (const Stage* stage : family.stages) weights.push_back(std::pow(weight_of(*stage), 4));
  const Stage* stage = family.stages[by_weight(weights)];
  return {stage->name, {stage}};
}

Pattern GeneticOperators::pattern_near(const Stage& stage, const ScheduleBuilder& builder) {
  Pattern pattern = random_pattern();
  for (const Stage& other : outline_) {
    const std::optional<Pattern> known = builder.pattern(other);
    if (!known || other.is_output || AxisRoles(other).small.empty()) continue;
    pattern.small_first = known->small_first;
    if (&other == &stage || reads(other, stage) || reads(stage, other)) break;
  }
  return pattern;
}

std::string GeneticOperators::mutate(ScheduleBuilder& builder) {
  const bool has_outputs_to_share =
      std::count_if(outline_.begin(), outline_.end(),
                    [](const Stage& stage) { return stage.is_output; }) > 1;
  switch (by_weight({40, 24, 8, 8, 8, 10, on_gpu_ ? 0.0 : 4.0, on_gpu_ ? 0.0 : 16.0,
                     has_outputs_to_share ? 6.0 : 0.0})) {
    case 0:
      return give_template(builder);
    case 1:
      return change_number(builder);
    case 2:
      return change_layout(builder);
    case 3:
      return fuse_producers(builder);
    case 4: {
      const Family picked = pick_stages(builder, true);
      const int steps = one_of<int>({-2, -1, -1, 1, 1, 2});
      for (const Stage* stage : picked.stages) builder.nudge(*stage, steps);
      return "site of " + picked.name;
    }
    case 5:
      return change_factor(builder);
    case 6:
      return change_allocation(builder);
    case 7:
      return change_tiles(builder);
    default:
      builder.toggle_shared_outputs();
      return "shared outputs";
  }
}

std::string GeneticOperators::give_template(ScheduleBuilder& builder) {
  const Family picked = pick_stages(builder, false);
  const Stage& first = *picked.stages.front();
  const int n = one_of(any_lanes);
  Pattern pattern = pattern_near(first, builder);
  if (chance(0.4)) pattern.lanes = n;
  Place place = random_place(first, 0.6);
  if (chance(0.3) || (first.is_copy && place == Place::inlined)) {
    place = on_gpu_ ? one_of<Place>({Place::inlined, Place::whole, Place::tile, Place::vector})
                    : one_of<Place>({Place::inlined, Place::inlined, Place::whole, Place::tile,
                                     Place::row, Place::sliding_row, Place::vector});
  }
  // A stage that is stored whole is computed in square tiles, row by row, or with the random tile
  // size already in `pattern`.
  const auto shape = random_() % 4;
  if (shape == 0) pattern.tile_width = pattern.tile_height = on_gpu_ ? one_of(gpu_tile_sides) : n;
  if (shape == 1 && !on_gpu_) pattern.tile_width = pattern.tile_height = 0;
  const bool keeps_loops = place != Place::whole && !first.is_output && chance(0.5);
  for (const Stage* stage : picked.stages) {
    builder.move(*stage, place, pattern);
    if (!keeps_loops) builder.set_pattern(*stage, pattern);
  }
  return "template of " + picked.name;
}

std::string GeneticOperators::change_number(ScheduleBuilder& builder) {
  Family picked = pick_stages(builder, true);
  const Stage& first = *picked.stages.front();
  if (chance(0.15)) {
    picked = {"every stage"};
    for (const Stage& stage : outline_) picked.stages.push_back(&stage);
  }
  const double tiles = builder.is_whole(first) ? 2 : 0;
  const bool has_small = !AxisRoles(first).small.empty();
  const std::size_t which = by_weight(
      {on_gpu_ ? 0.0 : 2.0, tiles, tiles, has_small && !on_gpu_ ? 1.5 : 0, has_small ? 1.5 : 0});
  const bool up = chance(0.6);
  const Pattern drawn = random_pattern();
  const int unroll = one_of<int>({1, 2, 4, 8});
  for (const Stage* stage : picked.stages) {
    std::optional<Pattern> pattern = builder.pattern(*stage);
    if (!pattern) continue;
    if (which == 0)
      pattern->lanes = std::clamp(up ? 2 * pattern->lanes : pattern->lanes / 2, 2, 64);
    if (which == 1) pattern->tile_width = drawn.tile_width;
    if (which == 2) pattern->tile_height = drawn.tile_height;
    if (which == 3) pattern->unroll = unroll;
    if (which == 4) pattern->x_outside = !pattern->x_outside;
    builder.set_pattern(*stage, *pattern);
  }
  return Names{"lanes", "tile width", "tile height", "unrolling", "loop order"}[which] + " of " +
         picked.name;
}

/// Unlike a new pattern, this keeps the rest of the loops, which may be a person's own.
std::string GeneticOperators::change_factor(ScheduleBuilder& builder) {
  const Family picked = pick_stages(builder, true);
  const StageSchedule* first = builder.directives(*picked.stages.front());
  Names inner_loops;
  for (const Loops& loops : first == nullptr || on_gpu_ ? std::vector<Loops>() : first->loops) {
    for (const Split& split : loops.splits) inner_loops.push_back(split.inner);
  }
  if (inner_loops.empty()) return change_number(builder);
  const std::string inner = one_of(inner_loops);
  const double scale = one_of<double>({0.25, 0.5, 0.5, 2, 2, 2, 4, 4, 8});
  for (const Stage* stage : picked.stages) {
    StageSchedule* entry = builder.directives(*stage);
    for (std::size_t definition = 0; entry != nullptr && definition < entry->loops.size();
         ++definition) {
      Loops& loops = entry->loops[definition];
      const double largest =
          contains(loops.vectorize, inner) ? 64 : (contains(loops.unroll, inner) ? 8 : 4096);
      for (Split& split : loops.splits) {
        if (split.inner == inner)
          split.factor = static_cast<int>(std::clamp(split.factor * scale, 2.0, largest));
      }
    }
  }
  return "split of " + picked.name;
}

/// The tiles of a stage decide how much of each producer inside them is computed twice. They matter
/// however little work the stage itself does, and their two sides matter together.
std::string GeneticOperators::change_tiles(ScheduleBuilder& builder) {
  std::vector<const Stage*> hosts;
  for (const Stage& producer : outline_) {
    const StageSchedule* entry = builder.directives(producer);
    for (const Stage& stage : outline_) {
      if (entry != nullptr && entry->compute.starts_with(stage.name + ".") &&
          builder.is_whole(stage))
        hosts.push_back(&stage);
    }
  }
  if (hosts.empty()) return change_factor(builder);
  const Stage& host = *one_of(hosts);
  for (Loops& loops : builder.directives(host)->loops) {
    for (Split& split : loops.splits) {
      if (contains(loops.vectorize, split.inner) || contains(loops.unroll, split.inner)) continue;
      split.factor = static_cast<int>(
          std::clamp(split.factor * one_of<double>({0.5, 1, 2, 2, 4, 4}), 2.0, 4096.0));
    }
  }
  return "tiles of " + host.name;
}

/// A stage that is computed in an inner loop is allocated there too, unless one of these applies.
std::string GeneticOperators::change_allocation(ScheduleBuilder& builder) {
  const bool hoists = chance(0.6);
  for (const Stage& stage : outline_) {
    StageSchedule* entry = builder.directives(stage);
    if (entry == nullptr || entry->compute == at_root) continue;
    // The builder moves storage that is hoisted too far to the outermost valid site.
    entry->hoist = hoists ? at_root : "";
    entry->memory = hoists ? "" : "stack";
  }
  return hoists ? "hoisted storage" : "storage on the stack";
}

std::string GeneticOperators::change_layout(ScheduleBuilder& builder) {
  const Family picked = pick_stages(builder, true);
  const bool small_first = !builder.pattern(*picked.stages.front()).value_or(Pattern()).small_first;
  const bool everywhere = chance(0.3);
  for (const Stage& stage : outline_) {
    std::optional<Pattern> pattern = builder.pattern(stage);
    if (!pattern || (!everywhere && std::find(picked.stages.begin(), picked.stages.end(), &stage) ==
                                        picked.stages.end()))
      continue;
    pattern->small_first = small_first;
    builder.set_pattern(stage, *pattern);
  }
  return "layout of " + (everywhere ? "every stage" : picked.name);
}

/// Tiles a stage, and moves its producers inside its loops. Either change alone would gain nothing.
std::string GeneticOperators::fuse_producers(ScheduleBuilder& builder) {
  const Family picked = pick_stages(builder, true);
  const Pattern drawn = random_pattern();
  const Place stencil_place =
      on_gpu_ ? Place::tile : one_of<Place>({Place::tile, Place::sliding_row});
  std::vector<const Stage*> consumers = picked.stages;
  for (const Stage* stage : consumers) {
    std::optional<Pattern> pattern = builder.pattern(*stage);
    if (!pattern || pattern->tile_height > 0) continue;
    pattern->tile_width = drawn.tile_width;
    pattern->tile_height = drawn.tile_height;
    builder.set_pattern(*stage, *pattern);
  }
  for (auto left = 1 + random_() % 3; left > 0; --left) {
    const std::vector<const Stage*> reached = consumers;
    std::for_each(outline_.rbegin(), outline_.rend(), [&](const Stage& stage) {
      // A stage also counts as read if a consumer reads it through inlined stages.
      const bool is_read =
          std::any_of(consumers.begin(), consumers.end(), [&](const Stage* consumer) {
            return reads(*consumer, stage) &&
                   (!builder.pattern(*consumer) ||
                    std::find(reached.begin(), reached.end(), consumer) != reached.end());
          });
      if (!is_read) return;
      consumers.push_back(&stage);
      if (builder.is_whole(stage) && !AxisRoles(stage).y.empty())
        builder.move(stage, stage.rows_read == 1 && !on_gpu_ ? Place::row : stencil_place, drawn);
    });
  }
  return "fusion into " + picked.name;
}

}  // namespace pixbench::tune
