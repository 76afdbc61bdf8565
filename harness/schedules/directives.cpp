#include "harness/schedules/directives.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/schedules/nest.h"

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

  Directive split(const Split& split) {
    const LoopName old = (*this)(split.loop);
    reductions_.erase(split.loop);
    for (const std::string& name : {split.outer, split.inner}) {
      if (old.is_reduction) reductions_[name] = {name, true};
    }
    return {"split",
            {old, (*this)(split.outer), (*this)(split.inner)},
            {split.factor},
            split.rounds_up};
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
      for (const Split& split : entry_for(schedule, stage)->loops_of(definition).splits)
        names.split(split);
      return {.method = method == "compute_with" ? method : method + "_at",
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
                         std::vector<Directive>& to) {
  LoopNames names(definition);
  for (const Split& split : loops.splits) to.push_back(names.split(split));
  for (const auto& [key, list] : loop_lists) {
    if (list == &Loops::order) {
      if (loops.order.size() > 1) to.push_back({"reorder", named(loops.order, names)});
      continue;
    }
    for (const std::string& loop : loops.*list) to.push_back({key, {names(loop)}});
  }
  if (needs_launch && loops.gpu_blocks.empty()) to.push_back({"gpu_single_thread"});
  // Halide partitions each loop to handle the image's borders separately. That helps in the
  // innermost loop that is neither vectorised nor unrolled, but in outer loops it only multiplies
  // the compile time.
  Names outer = final_loops(definition, loops);
  std::erase_if(outer, [&](const std::string& loop) {
    return contains(loops.vectorize, loop) || contains(loops.unroll, loop);
  });
  if (outer.size() > 1)
    to.push_back({"never_partition", named({outer.begin() + 1, outer.end()}, names)});
}

std::string func_text(const Outline& outline, std::size_t stage, std::size_t definition) {
  // The suffix keeps a stage apart from keywords, and from a loop of the same name.
  const std::string func = outline[stage].name + "_";
  return definition == 0 ? func : fmt::format("{}.update({})", func, definition - 1);
}

std::string call_text(const Directive& directive, const DirectiveChain& chain,
                      const Outline& outline) {
  Names arguments;
  const std::size_t owner = directive.site_stage.value_or(chain.stage);
  const std::size_t definition =
      directive.site_stage ? directive.site_definition : chain.definition;
  for (const auto& [name, is_reduction, index] : directive.loops) {
    arguments.push_back(index ? fmt::format("{}.rvars({})[{}]", func_text(outline, owner, 0),
                                            definition - 1, *index)
                              : fmt::format("{}(\"{}\")", is_reduction ? "RVar" : "Var", name));
  }
  for (const int number : directive.numbers) arguments.push_back(std::to_string(number));
  if (directive.method == "split")
    arguments.emplace_back(directive.rounds_up ? "TailStrategy::RoundUp"
                                               : "TailStrategy::GuardWithIf");
  const std::string list = fmt::format("{}", fmt::join(arguments, ", "));
  if (directive.site_stage)
    return fmt::format(".{}({}, {})", directive.method, func_text(outline, owner, 0), list);
  return fmt::format(".{}({})", directive.method,
                     directive.method == "never_partition" ? "{" + list + "}" : list);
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
    std::vector<Directive> first{site_directive("compute", entry->compute, schedule, outline)};
    if (!entry->store.empty())
      first.push_back(site_directive("store", entry->store, schedule, outline));
    const LoopNames axes(Definition{});
    if (entry->storage.size() > 1)
      first.push_back({"reorder_storage", named(entry->storage, axes)});
    for (const auto& [axis, bound] : entry->bounds)
      first.push_back({"bound", {axes(axis)}, {bound[0], bound[1]}});
    chains.push_back({index, 0, first});
    for (std::size_t definition = 0; definition < stage.definitions.size(); ++definition) {
      if (definition > 0) chains.push_back({index, definition});
      add_loop_directives(stage.definitions[definition], entry->loops_of(definition),
                          on_gpu && entry->compute == at_root, chains.back().directives);
    }
    if (!entry->with.empty())
      fusions.push_back(
          {index, 0, {site_directive("compute_with", entry->with, schedule, outline)}});
  }
  chains.insert(chains.end(), fusions.begin(), fusions.end());
  return chains;
}

std::string halide_source(const Schedule& schedule, const Outline& outline) {
  const std::vector<DirectiveChain> chains = directives_of(schedule, outline);
  std::string text =
      "#include <Halide.h>\n\ninline void apply_schedule(Halide::Pipeline pipeline) {\n  using "
      "namespace Halide;\n";
  for (std::size_t index = 0; index < outline.size(); ++index) {
    if (entry_for(schedule, outline[index]) != nullptr)
      text +=
          fmt::format("  Func {} = pipeline.get_func({});\n", func_text(outline, index, 0), index);
  }
  for (const DirectiveChain& chain : chains) {
    if (chain.directives.empty()) continue;
    text += "\n  " + func_text(outline, chain.stage, chain.definition);
    for (const Directive& directive : chain.directives)
      text += "\n      " + call_text(directive, chain, outline);
    text += ";\n";
  }
  return text + "}\n";
}

}  // namespace pixbench::schedules
