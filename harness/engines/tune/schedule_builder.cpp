#include "harness/engines/tune/schedule_builder.h"

#include <algorithm>
#include <set>
#include <utility>

namespace pixbench::tune {
namespace {

/// Inlining one stencil into another multiplies their sizes, and with them the compile time.
constexpr std::int64_t most_inlined_operations = 900;
/// Each level of nesting repeats the work at the borders of its tiles.
constexpr std::size_t most_enclosing_stages = 5;
constexpr int gpu_tile_side = 16;

Setting setting_at(const Sites& around, bool on_gpu) {
  if (around.empty()) return on_gpu ? Setting::gpu_whole : Setting::whole;
  if (!on_gpu) return Setting::inside;
  return around.back().kind == LoopKind::gpu_block ? Setting::gpu_block : Setting::gpu_thread;
}

Setting setting_of(const StageSchedule& entry, bool on_gpu) {
  if (entry.compute == at_root) return on_gpu ? Setting::gpu_whole : Setting::whole;
  if (!on_gpu) return Setting::inside;
  return entry.loops_of(0).gpu_threads.empty() ? Setting::gpu_thread : Setting::gpu_block;
}

/// Storage may lie further out than the computation, but not beyond a parallel loop.
Sites::const_iterator outermost_store(const Sites& around) {
  const auto shared = std::find_if(around.rbegin(), around.rend(), [](const Site& site) {
    return site.kind != LoopKind::serial && site.kind != LoopKind::unrolled;
  });
  return shared == around.rend() ? around.begin() : shared.base() - 1;
}

/// Returns the sites outside every unrolled or vectorised loop, or those down to `kept` if that
/// lies deeper.
Sites usable_sites(Sites sites, const std::string& kept) {
  const auto flattened = std::find_if(sites.cbegin(), sites.cend(), [](const Site& site) {
    return site.kind == LoopKind::unrolled || site.kind == LoopKind::vectorized;
  });
  const auto own = find_site(sites, kept);
  sites.erase(own == sites.end() ? flattened : std::max(flattened, own + 1), sites.end());
  return sites;
}

/// Keeps hoisted storage as far out as it may lie, if its site has gone.
void settle_hoisting(const Sites& around, StageSchedule& entry) {
  if (entry.hoist.empty()) return;
  const auto outermost = outermost_store(around);
  const auto stored = find_site(around, entry.store.empty() ? entry.compute : entry.store);
  const auto kept = find_site(around, entry.hoist);
  if (kept < outermost || kept >= stored)
    entry.hoist = outermost < stored && stored != around.end() ? outermost->name() : "";
}

}  // namespace

ScheduleBuilder::ScheduleBuilder(const Outline& outline, bool on_gpu, Schedule schedule)
    : outline_(outline), on_gpu_(on_gpu), schedule_(std::move(schedule)) {
  for (const Stage& stage : outline) roles_.emplace(stage.name, stage);
  for (const Stage& stage : outline) {
    const StageSchedule* entry = entry_for(schedule_, stage);
    shares_outputs_ |= stage.is_output && !entry->with.empty();
  }
}

std::optional<Pattern> ScheduleBuilder::pattern(const Stage& stage) const {
  const auto entry = schedule_.stages.find(stage.name);
  if (entry == schedule_.stages.end() || entry->second.compute == at_each_use) return std::nullopt;
  const auto request = requests_.find(stage.name);
  return request != requests_.end() && request->second.pattern ? *request->second.pattern
                                                               : pattern_of(stage, entry->second);
}

bool ScheduleBuilder::is_whole(const Stage& stage) const {
  const auto entry = schedule_.stages.find(stage.name);
  return entry != schedule_.stages.end() && entry->second.compute == at_root;
}

void ScheduleBuilder::set_pattern(const Stage& stage, const Pattern& pattern) {
  if (this->pattern(stage)) requests_[stage.name].pattern = pattern;
}

void ScheduleBuilder::move(const Stage& stage, Place place, const Pattern& fresh) {
  if (place == Place::inlined && stage.can_be_inlined()) {
    schedule_.stages.erase(stage.name);
    return;
  }
  if (place == Place::inlined && stage.reduces_each_point() && !on_gpu_) {
    schedule_.stages[stage.name] = {.compute = at_each_use};
    requests_.erase(stage.name);
    return;
  }
  requests_[stage.name] = {place == Place::inlined ? Place::row : place,
                           pattern(stage).value_or(fresh)};
  StageSchedule& entry = schedule_.stages[stage.name];
  if (entry.compute == at_each_use) entry = {};
}

StageSchedule* ScheduleBuilder::directives(const Stage& stage) {
  return pattern(stage) ? &schedule_.stages.at(stage.name) : nullptr;
}

void ScheduleBuilder::nudge(const Stage& stage, int steps) { requests_[stage.name].steps = steps; }

void ScheduleBuilder::copy(const Stage& stage, const Schedule& from) {
  schedule_.stages.erase(stage.name);
  requests_.erase(stage.name);
  if (const auto entry = from.stages.find(stage.name); entry != from.stages.end())
    schedule_.stages.insert(*entry);
}

void ScheduleBuilder::toggle_shared_outputs() { shares_outputs_ = !shares_outputs_; }

void ScheduleBuilder::limit_inlining() {
  std::map<std::string, std::int64_t> inlined_size;
  for (const Stage& stage : outline_) {
    if (!stage.can_be_inlined() && !schedule_.stages.contains(stage.name))
      move(stage, Place::whole, {});
    for (const Definition& definition : stage.definitions) {
      std::multimap<std::int64_t, std::string> by_size;
      std::int64_t size = 0;
      for (const auto& [producer, count] : definition.calls) {
        size += count * inlined_size[producer];
        by_size.emplace(count * inlined_size[producer], producer);
      }
      for (auto largest = by_size.rbegin(); size > most_inlined_operations;
           size -= largest++->first) {
        const auto named = [&](const Stage& other) { return other.name == largest->second; };
        move(*std::find_if(outline_.begin(), outline_.end(), named), Place::whole,
             pattern(stage).value_or(Pattern()));
        inlined_size[largest->second] = 0;
      }
      if (!schedule_.stages.contains(stage.name))
        inlined_size[stage.name] = size + definition.operations;
    }
  }
}

bool ScheduleBuilder::has_role(const Site& site, Place place) const {
  const AxisRoles& roles = roles_.at(site.stage);
  if (place == Place::strip) return site.loop == "yo";
  if (place == Place::tile) return site.loop == "xo";
  return site.loop == (place == Place::vector ? roles.x : roles.y);
}

std::size_t ScheduleBuilder::depth_for(const RequestedPlacement& request, const Sites& sites,
                                       const StageSchedule& entry) const {
  const auto innermost = [&](const auto& test) -> std::size_t {
    return sites.rend() - std::find_if(sites.rbegin(), sites.rend(), test);
  };
  if (request.place == Place::whole || (!request.place && entry.compute == at_root)) return 0;
  if (!request.place) {
    if (const auto site = find_site(sites, entry.compute); site != sites.end())
      return site - sites.begin() + 1;
    if (const auto depth =
            innermost([&](const Site& site) { return entry.compute.ends_with("." + site.loop); }))
      return depth;
  }
  for (const Place role : {Place::vector, Place::row, Place::tile, Place::strip}) {
    if (role > request.place.value_or(Place::row)) continue;
    if (const auto depth = innermost([&](const Site& site) { return has_role(site, role); }))
      return depth;
  }
  return 0;
}

void ScheduleBuilder::settle(const Stage& stage, const Sites& possible, StageSchedule& entry) {
  if (entry.compute == at_each_use) return;
  const RequestedPlacement& request = requests_[stage.name];
  const Sites sites = usable_sites(possible, request.place ? "" : entry.compute);
  const auto depth = static_cast<std::int64_t>(depth_for(request, sites, entry)) + request.steps;
  Sites around(sites.begin(),
               sites.begin() + std::clamp<std::int64_t>(depth, 0, std::ssize(sites)));
  // On a GPU a stage lies inside all block loops, and inside all of a stage's thread loops or none.
  const auto cuts_gpu_loops = [&] {
    const Site& last = around.back();
    if (last.kind == LoopKind::gpu_block) return last.loop != "xo";
    if (last.kind == LoopKind::gpu_thread) return last.loop != roles_.at(last.stage).x;
    return std::none_of(around.begin(), around.end(),
                        [](const Site& site) { return site.kind == LoopKind::gpu_thread; });
  };
  while (on_gpu_ && !around.empty() && cuts_gpu_loops()) around.pop_back();
  std::set<std::string> enclosing;
  for (const Site& site : around) enclosing.insert(site.stage);
  if (enclosing.size() > most_enclosing_stages &&
      (request.place || find_site(around, entry.compute) == around.end()))
    around.clear();

  const Setting setting = setting_at(around, on_gpu_);
  if (request.pattern || setting != setting_of(entry, on_gpu_)) {
    Pattern pattern = request.pattern.value_or(pattern_of(stage, entry));
    for (int* side : {&pattern.tile_width, &pattern.tile_height}) {
      if (on_gpu_ && (*side == 0 || *side > 2 * gpu_tile_side)) *side = gpu_tile_side;
    }
    apply_pattern(stage, pattern, setting, entry);
  }

  const bool slides =
      !on_gpu_ && (request.place ? request.place == Place::sliding_row : !entry.store.empty());
  const auto outermost = outermost_store(around);
  const auto kept = find_site(around, entry.store);
  const std::string compute = around.empty() ? at_root : around.back().name();
  if (std::exchange(entry.compute, compute) != compute) {
    // These were chosen for the size that the stage had at its old site.
    entry.fold_storage.clear();
    entry.bound_extent.clear();
    entry.memory.clear();
  }
  if (!slides || around.end() - outermost < 2) {
    entry.store.clear();
  } else if (request.place || kept < outermost || kept >= around.end() - 1) {
    const auto own_rows = std::find_if(around.rbegin() + 1, around.rend(), [](const Site& site) {
      return site.loop == "xo" || site.loop == "yo";
    });
    entry.store = (own_rows == around.rend()
                       ? outermost
                       : std::max<Sites::const_iterator>(outermost, own_rows.base() - 1))
                      ->name();
  }
  settle_hoisting(around, entry);
}

/// Stages can share their loops only while those are alike, which an edit of either may end.
bool ScheduleBuilder::separate_edited_stages() {
  bool has_separated = false;
  const auto is_alike = [](const Split& a, const Split& b) {
    return a.inner == b.inner && a.factor == b.factor;
  };
  for (const Stage& stage : outline_) {
    StageSchedule* entry = directives(stage);
    if (entry == nullptr || stage.is_output || entry->with.empty()) continue;
    const auto other = schedule_.stages.find(entry->with.substr(0, entry->with.find('.')));
    if (other == schedule_.stages.end() || requests_.contains(stage.name) ||
        requests_.contains(other->first) || other->second.compute != entry->compute ||
        other->second.loops_of(0).order != entry->loops_of(0).order ||
        !std::ranges::equal(other->second.loops_of(0).splits, entry->loops_of(0).splits,
                            is_alike)) {
      entry->with.clear();
      entry->with_alignment.clear();
      has_separated = true;
    }
  }
  return has_separated;
}

/// Makes the other outputs share the first output's loops, which requires the same axes.
void ScheduleBuilder::share_output_loops() {
  const Stage* leader = nullptr;
  for (const Stage& stage : outline_) {
    if (!stage.is_output) continue;
    StageSchedule& entry = schedule_.stages[stage.name];
    settle(stage, {}, entry);
    requests_.erase(stage.name);
    entry.with.clear();
    if (leader == nullptr) leader = &stage;
    const std::string& x = roles_.at(leader->name).x;
    if (!shares_outputs_ || leader == &stage || x.empty() || stage.definitions.size() != 1 ||
        leader->definitions.size() != 1 ||
        stage.definitions[0].loops != leader->definitions[0].loops ||
        stage.definitions[0].calls.contains(leader->name))
      continue;
    const StageSchedule& led = schedule_.stages[leader->name];
    const Loops& loops = led.loops_of(0);
    if (!contains(final_loops(leader->definitions[0], loops), x) || contains(loops.vectorize, x) ||
        contains(loops.unroll, x))
      continue;
    entry = led;
    entry.with = leader->name + "." + x;
  }
}

/// Stops stages that index a lookup table from rounding their x loop up. Past its end such a stage
/// reads values that were never computed, and as indices they could point anywhere.
void ScheduleBuilder::guard_lookups() {
  std::set<std::string> look_up;
  for (const Stage& stage : outline_) {
    for (const Definition& definition : stage.definitions) {
      for (const auto& [producer, count] : definition.calls) {
        const bool is_table = roles_.at(producer).y.empty() && !roles_.at(stage.name).y.empty();
        if (is_table || (look_up.contains(producer) && !schedule_.stages.contains(producer)))
          look_up.insert(stage.name);
      }
    }
  }
  for (auto& [name, entry] : schedule_.stages) {
    for (Loops& loops : entry.loops) {
      for (Split& split : loops.splits) {
        if (split.tail == "round_up" && look_up.contains(name) && split.loop == roles_.at(name).x)
          split.tail = "guard";
      }
    }
  }
}

Schedule ScheduleBuilder::finish() {
  limit_inlining();
  separate_edited_stages();
  share_output_loops();
  Nest nest;
  std::for_each(outline_.rbegin(), outline_.rend(), [&](const Stage& stage) {
    const auto entry = schedule_.stages.find(stage.name);
    if (entry == schedule_.stages.end()) return nest.add(stage, nullptr);
    if (!stage.is_output) settle(stage, nest.sites_for(stage), entry->second);
    nest.add(stage, &entry->second);
  });
  guard_lookups();
  requests_.clear();
  // Settling may have moved only one of two stages that share their loops.
  return separate_edited_stages() ? finish() : schedule_;
}

}  // namespace pixbench::tune
