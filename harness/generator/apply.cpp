#include "harness/generator/stages.h"
#include "harness/schedules/directives.h"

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
    if (method == "compute_with") func.compute_with(site);
  } else if (method == "compute_root") {
    func.compute_root();
  } else if (method == "store_root") {
    func.store_root();
  } else if (method == "bound") {
    func.bound(Halide::Var(directive.loops.front().name), directive.numbers[0],
               directive.numbers[1]);
  } else if (method == "reorder_storage") {
    std::vector<Halide::Var> axes;
    axes.reserve(directive.loops.size());
    for (const schedules::LoopName& axis : directive.loops) axes.emplace_back(axis.name);
    func.reorder_storage(axes);
  } else {
    return false;
  }
  return true;
}

void apply_to_definition(const Directive& directive, const std::vector<Halide::VarOrRVar>& loops,
                         Halide::Stage stage) {
  const std::string& method = directive.method;
  if (method == "split") {
    stage.split(
        loops[0], loops[1], loops[2], directive.numbers[0],
        directive.rounds_up ? Halide::TailStrategy::RoundUp : Halide::TailStrategy::GuardWithIf);
  }
  if (method == "reorder") stage.reorder(loops);
  if (method == "vectorize") stage.vectorize(loops[0]);
  if (method == "unroll") stage.unroll(loops[0]);
  if (method == "parallel") stage.parallel(loops[0]);
  if (method == "gpu_blocks") stage.gpu_blocks(loops[0]);
  if (method == "gpu_threads") stage.gpu_threads(loops[0]);
  if (method == "gpu_single_thread") stage.gpu_single_thread();
  if (method == "never_partition") stage.never_partition(loops);
}

}  // namespace

void apply(const schedules::Schedule& schedule, const Halide::Pipeline& pipeline) {
  const Functions functions = functions_of(pipeline);
  for (const auto& [stage, definition, directives] :
       directives_of(schedule, outline_of(pipeline))) {
    Halide::Func func(functions[stage]);
    for (const Directive& directive : directives) {
      if (apply_to_func(directive, func, functions)) continue;
      apply_to_definition(
          directive, loops_of(directive, func, definition),
          definition == 0 ? Halide::Stage(func) : func.update(static_cast<int>(definition) - 1));
    }
  }
}

}  // namespace pixbench::generator
