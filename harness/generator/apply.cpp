#include "harness/generator/enumerators.h"
#include "harness/generator/stages.h"
#include "harness/schedules/directives.h"
#include "harness/schedules/wrappers.h"

namespace pixbench::generator {
namespace {

using schedules::Directive;

/// Halide accepts only this definition index in `compute_at` and `store_at`, and works out which
/// definitions use the stage.
constexpr int any_definition = -1;

std::vector<Halide::VarOrRVar> loops_of(const Directive& directive, const Halide::Func& owner,
                                        std::size_t definition) {
  std::vector<Halide::VarOrRVar> loops;
  for (const auto& [name, is_reduction, index] : directive.loops) {
    if (index) {
      loops.emplace_back(owner.rvars(static_cast<int>(definition) - 1).at(*index));
    } else {
      loops.emplace_back(name, is_reduction);
    }
  }
  return loops;
}

bool apply_to_axis(const Directive& directive, Halide::Func& func) {
  const std::string& method = directive.method;
  if (directive.loops.size() != 1 || directive.numbers.empty()) return false;
  const Halide::Var axis(directive.loops.front().name);
  const int number = directive.numbers.front();
  if (method == "bound") func.bound(axis, number, directive.numbers[1]);
  if (method == "bound_extent") func.bound_extent(axis, number);
  if (method == "align_bounds") func.align_bounds(axis, number);
  if (method == "align_storage") func.align_storage(axis, number);
  if (method == "fold_storage") func.fold_storage(axis, number);
  return true;
}

/// Returns false, and does nothing, if the directive applies to a definition instead of a `Func`.
bool apply_to_func(const Directive& directive, Halide::Func func, const Functions& functions) {
  const std::string& method = directive.method;
  if (directive.site_stage) {
    const Halide::Func owner(functions[*directive.site_stage]);
    const Halide::LoopLevel site(owner,
                                 loops_of(directive, owner, directive.site_definition).front(),
                                 method == "compute_with" ? 0 : any_definition);
    if (method == "compute_at") func.compute_at(site);
    if (method == "store_at") func.store_at(site);
    if (method == "hoist_storage") func.hoist_storage(site);
    if (method == "compute_with")
      func.compute_with(site, directive.option.empty() ? Halide::LoopAlignStrategy::Auto
                                                       : alignments.named(directive.option));
  } else if (method == "compute_root") {
    func.compute_root();
  } else if (method == "store_root") {
    func.store_root();
  } else if (method == "hoist_storage_root") {
    func.hoist_storage_root();
  } else if (method == "store_in") {
    func.store_in(memories.named(directive.option));
  } else if (method == "async") {
    func.async();
  } else if (method == "reorder_storage") {
    std::vector<Halide::Var> axes;
    axes.reserve(directive.loops.size());
    for (const schedules::LoopName& axis : directive.loops) axes.emplace_back(axis.name);
    func.reorder_storage(axes);
  } else {
    return apply_to_axis(directive, func);
  }
  return true;
}

void apply_to_definition(const Directive& directive, const std::vector<Halide::VarOrRVar>& loops,
                         Halide::Stage stage, const Functions& functions) {
  const std::string& method = directive.method;
  if (method == "split")
    stage.split(loops[0], loops[1], loops[2], directive.numbers[0], tails.named(directive.option));
  if (method == "fuse") stage.fuse(loops[0], loops[1], loops[2]);
  if (method == "atomic") stage.atomic();
  if (method == "allow_race_conditions") stage.allow_race_conditions();
  if (method == "reorder") stage.reorder(loops);
  if (method == "vectorize") stage.vectorize(loops[0]);
  if (method == "unroll") stage.unroll(loops[0]);
  if (method == "parallel") stage.parallel(loops[0]);
  if (method == "gpu_blocks") stage.gpu_blocks(loops[0]);
  if (method == "gpu_threads") stage.gpu_threads(loops[0]);
  if (method == "gpu_single_thread") stage.gpu_single_thread();
  if (method == "never_partition") stage.never_partition(loops);
  if (method == "always_partition") stage.always_partition(loops);
  if (!directive.fetched_stage) return;
  const Halide::Internal::Function& fetched = functions[*directive.fetched_stage];
  if (const Halide::Parameter input = input_read_by(fetched); input.defined()) {
    stage.prefetch(input, loops[0], loops[1], directive.numbers[0]);
  } else {
    stage.prefetch(Halide::Func(fetched), loops[0], loops[1], directive.numbers[0]);
  }
}

/// Makes the wrappers, and returns a function for each stage of the outline, which has them too.
Functions wrapped_functions(const Functions& own, const std::vector<schedules::Wrapper>& wrappers,
                            const schedules::Outline& outline) {
  Functions all;
  for (const schedules::Stage& stage : outline)
    all.push_back(stage.func_index < 0 ? Halide::Internal::Function() : own[stage.func_index]);
  const auto func = [&](const std::string& name) {
    return Halide::Func(all[index_of(outline, name)]);
  };
  for (const schedules::Wrapper& wrapper : wrappers) {
    std::vector<Halide::Func> consumers(wrapper.in.size());
    std::transform(wrapper.in.begin(), wrapper.in.end(), consumers.begin(), func);
    Halide::Func wrapped = func(wrapper.of);
    const Halide::Func made = wrapper.clone
                                  ? wrapped.clone_in(consumers)
                                  : (consumers.empty() ? wrapped.in() : wrapped.in(consumers));
    all[index_of(outline, wrapper.name)] = made.function();
  }
  return all;
}

}  // namespace

void apply(const schedules::Schedule& schedule, const Halide::Pipeline& pipeline) {
  const schedules::Outline outline = with_wrappers(outline_of(pipeline), schedule.wrappers);
  const Functions functions = wrapped_functions(functions_of(pipeline), schedule.wrappers, outline);
  for (const auto& [stage, definition, directives] : directives_of(schedule, outline)) {
    Halide::Func func(functions[stage]);
    for (const Directive& directive : directives) {
      if (apply_to_func(directive, func, functions)) continue;
      apply_to_definition(
          directive, loops_of(directive, func, definition),
          definition == 0 ? Halide::Stage(func) : func.update(static_cast<int>(definition) - 1),
          functions);
    }
  }
}

}  // namespace pixbench::generator
