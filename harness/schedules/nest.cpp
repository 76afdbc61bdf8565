#include "harness/schedules/nest.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/schedules/wrappers.h"

namespace pixbench::schedules {
namespace {

Names::iterator place_of(Names& loops, const std::string& name) {
  const auto found = std::find(loops.begin(), loops.end(), name);
  if (found == loops.end()) throw not_one_of("loop", name, loops);
  return found;
}

void require_new_loop(const Names& loops, const std::string& name, const std::string& maker) {
  require_identifier("loop", name);
  if (contains(loops, name))
    throw InputError(fmt::format("a {} makes a second loop {}", maker, name));
}

void apply_step(const Split& split, Names& names) {
  auto place = names.erase(place_of(names, split.loop));
  for (const std::string& name : {split.outer, split.inner}) {
    require_new_loop(names, name, "split");
    place = names.insert(place, name);
  }
}

void apply_step(const Fuse& fuse, Names& names) {
  names.erase(place_of(names, fuse.outer));
  const auto place = names.erase(place_of(names, fuse.inner));
  require_new_loop(names, fuse.fused, "fuse");
  names.insert(place, fuse.fused);
}

LoopKind kind_of(const std::string& loop, const Loops& loops) {
  if (contains(loops.gpu_blocks, loop)) return LoopKind::gpu_block;
  if (contains(loops.gpu_threads, loop)) return LoopKind::gpu_thread;
  if (contains(loops.vectorize, loop)) return LoopKind::vectorized;
  if (contains(loops.unroll, loop)) return LoopKind::unrolled;
  return contains(loops.parallel, loop) ? LoopKind::parallel : LoopKind::serial;
}

/// Returns the definition's loops, outermost first.
Sites own_sites(const Stage& stage, std::size_t definition, const Loops& loops) {
  const Names names = final_loops(stage.definitions[definition], loops);
  Sites sites;
  sites.reserve(names.size());
  for (const std::string& loop : names)
    sites.push_back({stage.name, definition, loop, kind_of(loop, loops)});
  std::reverse(sites.begin(), sites.end());
  return sites;
}

/// The sites up to and including the one of that name.
Sites down_to(const Sites& sites, const std::string& name, const std::string& purpose) {
  if (name == at_root) return {};
  const auto found = find_site(sites, name);
  if (found != sites.end()) return {sites.begin(), found + 1};
  Names choices{at_root};
  for (const Site& site : sites) choices.push_back(site.name());
  throw not_one_of("loop to " + purpose, name, choices);
}

void check_axes(const Stage& stage, const StageSchedule& schedule) {
  Names axes;
  for (const Axis& axis : stage.axes) axes.push_back(axis.name);
  Names named = schedule.storage;
  for (const auto& [axis, bound] : schedule.bounds) named.push_back(axis);
  for (const auto& [key, numbers] : axis_numbers) {
    for (const auto& [axis, number] : schedule.*numbers) named.push_back(axis);
  }
  for (const std::string& axis : named) {
    if (!contains(axes, axis)) throw not_one_of("axis", axis, axes);
  }
  if (!schedule.storage.empty() &&
      !std::is_permutation(axes.begin(), axes.end(), schedule.storage.begin(),
                           schedule.storage.end()))
    throw InputError(fmt::format("`storage` must name each of {} once", fmt::join(axes, ", ")));
  if (schedule.loops.size() > std::max<std::size_t>(stage.definitions.size(), 1))
    throw InputError(fmt::format("it has no update {}", schedule.loops.size() - 1));
}

void check_with(const Stage& stage, const Schedule& schedule, const Outline& outline) {
  const std::string& compute = schedule.stages.at(stage.name).compute;
  Sites sites;
  for (const Stage& other : outline) {
    const StageSchedule* entry = entry_for(schedule, other);
    if (entry == nullptr || entry->compute != compute || &other == &stage ||
        other.definitions.empty())
      continue;
    const Sites own = own_sites(other, 0, entry->loops_of(0));
    sites.insert(sites.end(), own.begin(), own.end());
  }
  const std::string& with = schedule.stages.at(stage.name).with;
  if (down_to(sites, with, "share").empty()) throw InputError("`with` needs a loop");
}

}  // namespace

std::string Site::name() const {
  return definition == 0 ? stage + "." + loop
                         : fmt::format("{}.update{}.{}", stage, definition, loop);
}

Sites::const_iterator find_site(const Sites& sites, const std::string& name) {
  return std::find_if(sites.begin(), sites.end(),
                      [&](const Site& site) { return site.name() == name; });
}

bool contains(const Names& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void require_identifier(const std::string& kind, const std::string& name) {
  const auto is_letter = [](unsigned char c) {
    return c < 128 && (std::isalnum(c) != 0 || c == '_');
  };
  if (name.empty() || !std::all_of(name.begin(), name.end(), is_letter))
    throw InputError(
        fmt::format("a {}'s name has letters, digits and _, unlike '{:.200}'", kind, name));
}

std::vector<LoopStep> steps_of(const Loops& loops) {
  Names fused;
  for (const Fuse& fuse : loops.fuses) fused.push_back(fuse.fused);
  std::vector<LoopStep> steps;
  std::vector<LoopStep> later(loops.fuses.begin(), loops.fuses.end());
  for (const Split& split : loops.splits) {
    const bool is_later = contains(fused, split.loop);
    (is_later ? later : steps).emplace_back(split);
    if (is_later) fused.insert(fused.end(), {split.outer, split.inner});
  }
  steps.insert(steps.end(), later.begin(), later.end());
  return steps;
}

Names final_loops(const Definition& definition, const Loops& loops) {
  Names names = definition.loops;
  for (const LoopStep& step : steps_of(loops))
    std::visit([&](const auto& each) { apply_step(each, names); }, step);
  for (const std::string& name : loops.never_partition.value_or(Names())) place_of(names, name);
  for (const Prefetch& prefetch : loops.prefetches) {
    for (const std::string& name : {prefetch.at, prefetch.from}) place_of(names, name);
  }
  for (const auto& [key, list] : loop_lists) {
    for (const std::string& name : loops.*list) place_of(names, name);
  }
  // As in Halide, the named loops change places among themselves.
  std::set<Names::iterator> places;
  for (const std::string& name : loops.order) {
    if (!places.insert(place_of(names, name)).second)
      throw InputError("`order` names " + name + " twice");
  }
  auto next = loops.order.begin();
  for (const auto place : places) *place = *next++;
  return names;
}

Sites Nest::sites_for(const Stage& stage) const {
  const auto found = around_uses_.find(stage.name);
  return stage.is_output || found == around_uses_.end() ? Sites() : found->second;
}

void Nest::use(const std::string& stage, const Sites& around) {
  Sites& common = around_uses_.emplace(stage, around).first->second;
  const auto same = [](const Site& a, const Site& b) { return a.name() == b.name(); };
  common.erase(
      std::mismatch(common.begin(), common.end(), around.begin(), around.end(), same).first,
      common.end());
}

void Nest::add(const Stage& stage, const StageSchedule* schedule) {
  Sites outside = sites_for(stage);
  if (schedule != nullptr) {
    if (schedule->compute != at_each_use)
      outside = down_to(outside, schedule->compute, "compute at");
    const Sites stored =
        schedule->store.empty() ? outside : down_to(outside, schedule->store, "store at");
    if (!schedule->hoist.empty()) down_to(stored, schedule->hoist, "hoist to");
  }
  for (std::size_t definition = 0; definition < stage.definitions.size(); ++definition) {
    Sites around = outside;
    if (schedule != nullptr) {
      Sites own = own_sites(stage, definition, schedule->loops_of(definition));
      // Shared loops go by the name of the stage that they are shared with.
      const std::string& with = schedule->with;
      const auto shared = std::find_if(own.rbegin(), own.rend(), [&](const Site& site) {
        return definition == 0 && with.ends_with("." + site.loop);
      });
      std::for_each(shared, own.rend(),
                    [&](Site& site) { site.stage = with.substr(0, with.find('.')); });
      around.insert(around.end(), own.begin(), own.end());
    }
    for (const auto& [producer, count] : stage.definitions[definition].calls) use(producer, around);
  }
}

const StageSchedule* entry_for(const Schedule& schedule, const Stage& stage) {
  static const StageSchedule whole;
  const auto found = schedule.stages.find(stage.name);
  if (found != schedule.stages.end()) return &found->second;
  return stage.can_be_inlined() ? nullptr : &whole;
}

void validate(const Schedule& schedule, const Outline& unwrapped) {
  const Outline outline = with_wrappers(unwrapped, schedule.wrappers);
  for (const auto& [name, stage] : schedule.stages) {
    if (outline[index_of(outline, name)].is_output && stage.compute == at_each_use)
      throw InputError(fmt::format("stage {}: an output cannot be inline", name));
    for (const Loops& loops : stage.loops) {
      for (const Prefetch& prefetch : loops.prefetches) index_of(outline, prefetch.stage);
    }
  }
  Nest nest;
  std::for_each(outline.rbegin(), outline.rend(), [&](const Stage& stage) {
    try {
      const StageSchedule* entry = entry_for(schedule, stage);
      if (entry != nullptr) check_axes(stage, *entry);
      nest.add(stage, entry);
      if (entry != nullptr && !entry->with.empty()) check_with(stage, schedule, outline);
    } catch (const InputError& error) {
      throw InputError(fmt::format("stage {}: {}", stage.name, error.what()));
    }
  });
}

}  // namespace pixbench::schedules
