#include "harness/schedules/directives.h"

#include <algorithm>

#include "harness/schedules/nest.h"
#include "harness/schedules/wrappers.h"

namespace pixbench::schedules {
namespace {

/// The names of a definition's loops, as its splits change them.
class LoopNames {
 public:
  explicit LoopNames(const Definition& definition) {
    for (int i = 0; i < definition.reductions; ++i)
      reductions_[definition.loops[i]] = {definition.loops[i], true, i};
  }

  [[nodiscard]] LoopName operator()(const std::string& name) const {
    const auto found = reductions_.find(name);
    return found == reductions_.end() ? LoopName{name} : found->second;
  }

  Directive operator()(const Split& split) {
    const LoopName old = (*this)(split.loop);
    reductions_.erase(split.loop);
    for (const std::string& name : {split.outer, split.inner}) {
      if (old.is_reduction) reductions_[name] = {name, true};
    }
    return {"split", {old, (*this)(split.outer), (*this)(split.inner)}, {split.factor}, split.tail};
  }

  Directive operator()(const Fuse& fuse) {
    const LoopName inner = (*this)(fuse.inner);
    const LoopName outer = (*this)(fuse.outer);
    reductions_.erase(fuse.inner);
    reductions_.erase(fuse.outer);
    if (inner.is_reduction || outer.is_reduction) reductions_[fuse.fused] = {fuse.fused, true};
    return {"fuse", {inner, outer, (*this)(fuse.fused)}};
  }

 private:
  std::map<std::string, LoopName> reductions_;
};

Directive site_directive(const std::string& method, const std::string& site,
                         const Schedule& schedule, const Outline& outline) {
  if (site == at_root) return {method + "_root"};
  const std::string loop = site.substr(site.rfind('.') + 1);
  for (std::size_t index = 0; index < outline.size(); ++index) {
    const Stage& stage = outline[index];
    for (std::size_t definition = 0; definition < stage.definitions.size(); ++definition) {
      if (Site{stage.name, definition, loop}.name() != site) continue;
      LoopNames names(stage.definitions[definition]);
      for (const LoopStep& step : steps_of(entry_for(schedule, stage)->loops_of(definition)))
        std::visit(names, step);
      return {.method = method == "compute" || method == "store" ? method + "_at" : method,
              .loops = {names(loop)},
              .site_stage = index,
              .site_definition = definition};
    }
  }
  throw InputError("there is no loop " + site);
}

std::vector<LoopName> named(const Names& loops, const LoopNames& names) {
  std::vector<LoopName> found(loops.size());
  std::transform(loops.begin(), loops.end(), found.begin(), names);
  return found;
}

void add_loop_directives(const Definition& definition, const Loops& loops, bool needs_launch,
                         const Outline& outline, std::vector<Directive>& to) {
  LoopNames names(definition);
  if (loops.atomic) to.push_back({"atomic"});
  if (loops.allow_race_conditions) to.push_back({"allow_race_conditions"});
  for (const LoopStep& step : steps_of(loops)) to.push_back(std::visit(names, step));
  for (const auto& [key, list] : loop_lists) {
    if (list == &Loops::order) {
      if (loops.order.size() > 1) to.push_back({"reorder", named(loops.order, names)});
      continue;
    }
    for (const std::string& loop : loops.*list) to.push_back({key, {names(loop)}});
  }
  for (const auto& [stage, at, from, offset] : loops.prefetches)
    to.push_back({.method = "prefetch",
                  .loops = {names(at), names(from)},
                  .numbers = {offset},
                  .fetched_stage = index_of(outline, stage)});
  if (needs_launch && loops.gpu_blocks.empty()) to.push_back({"gpu_single_thread"});
  // Halide partitions each loop to handle the image's borders separately. That helps in the
  // innermost loop that is neither vectorised nor unrolled, but in outer loops it only multiplies
  // the compile time.
  Names outer = final_loops(definition, loops);
  std::erase_if(outer, [&](const std::string& loop) {
    return contains(loops.vectorize, loop) || contains(loops.unroll, loop);
  });
  if (!outer.empty()) outer.erase(outer.begin());
  Names whole = loops.never_partition.value_or(outer);
  std::erase_if(whole,
                [&](const std::string& loop) { return contains(loops.always_partition, loop); });
  if (!whole.empty()) to.push_back({"never_partition", named(whole, names)});
}

std::vector<Directive> stage_directives(const StageSchedule& entry, const Schedule& schedule,
                                        const Outline& outline) {
  std::vector<Directive> all;
  if (entry.compute != at_each_use)
    all.push_back(site_directive("compute", entry.compute, schedule, outline));
  if (!entry.store.empty()) all.push_back(site_directive("store", entry.store, schedule, outline));
  if (!entry.hoist.empty())
    all.push_back(site_directive("hoist_storage", entry.hoist, schedule, outline));
  if (!entry.memory.empty()) all.push_back({.method = "store_in", .option = entry.memory});
  if (entry.async) all.push_back({"async"});
  const LoopNames axes(Definition{});
  if (entry.storage.size() > 1) all.push_back({"reorder_storage", named(entry.storage, axes)});
  for (const auto& [axis, bound] : entry.bounds)
    all.push_back({"bound", {axes(axis)}, {bound[0], bound[1]}});
  for (const auto& [method, numbers] : axis_numbers) {
    for (const auto& [axis, number] : entry.*numbers)
      all.push_back({method, {axes(axis)}, {number}});
  }
  return all;
}

}  // namespace

std::vector<DirectiveChain> directives_of(const Schedule& schedule, const Outline& outline) {
  validate(schedule, outline);
  const bool on_gpu =
      std::any_of(schedule.stages.begin(), schedule.stages.end(),
                  [](const auto& entry) { return !entry.second.loops_of(0).gpu_blocks.empty(); });
  std::vector<DirectiveChain> chains;
  std::vector<DirectiveChain> fusions;
  for (std::size_t index = 0; index < outline.size(); ++index) {
    const Stage& stage = outline[index];
    const StageSchedule* entry = entry_for(schedule, stage);
    if (entry == nullptr) continue;
    chains.push_back({index, 0, stage_directives(*entry, schedule, outline)});
    for (std::size_t definition = 0; definition < stage.definitions.size(); ++definition) {
      if (definition > 0) chains.push_back({index, definition});
      add_loop_directives(stage.definitions[definition], entry->loops_of(definition),
                          on_gpu && entry->compute == at_root, outline, chains.back().directives);
    }
    if (entry->with.empty()) continue;
    fusions.push_back({index, 0, {site_directive("compute_with", entry->with, schedule, outline)}});
    fusions.back().directives.front().option = entry->with_alignment;
  }
  chains.insert(chains.end(), fusions.begin(), fusions.end());
  return chains;
}

}  // namespace pixbench::schedules
