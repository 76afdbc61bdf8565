#include "harness/generator/stages.h"

#include <algorithm>
#include <regex>
#include <set>

#include "harness/schedules/wrappers.h"

namespace pixbench::generator {
namespace {

namespace ir = Halide::Internal;

bool is_output_of(const Halide::Pipeline& pipeline, const ir::Function& function) {
  const std::vector<Halide::Func> outputs = pipeline.outputs();
  return std::any_of(outputs.begin(), outputs.end(),
                     [&](const Halide::Func& output) { return output.name() == function.name(); });
}

void reset_loops(const ir::Function& function, ir::Definition& definition) {
  ir::StageSchedule plain;
  plain.rvars() = definition.schedule().rvars();
  const auto add = [&](const std::string& name, ir::DimType type) {
    plain.dims().push_back(
        {name, ir::ForType::Serial, Halide::DeviceAPI::None, type, Halide::Partition::Auto});
  };
  for (const ir::ReductionVariable& variable : plain.rvars())
    add(variable.var, ir::can_parallelize_rvar(variable.var, function.name(), definition)
                          ? ir::DimType::PureRVar
                          : ir::DimType::ImpureRVar);
  for (std::size_t i = 0; i < definition.args().size(); ++i) {
    const auto* variable = definition.args()[i].as<ir::Variable>();
    if (variable != nullptr && variable->name == function.args()[i])
      add(variable->name, ir::DimType::PureVar);
  }
  add(Halide::Var::outermost().name(), ir::DimType::PureVar);
  definition.schedule() = plain;
  definition.specializations().clear();
}

/// Returns a stable, unique name. It drops the counters that Halide appends, because they depend on
/// what else the process has defined.
std::string stable_name(const std::string& name, std::set<std::string>& taken) {
  static const std::regex counter(R"(\$\d+)"), unnamed(R"(^([fr])\d+)"), other(R"(\W)");
  const std::string stem = std::regex_replace(
      std::regex_replace(std::regex_replace(name, counter, ""), unnamed, "$1"), other, "_");
  std::string unique = stem;
  for (int number = 2; !taken.insert(unique).second; ++number)
    unique = stem + "_" + std::to_string(number);
  return unique;
}

class OperationCounter : public ir::IRGraphVisitor {
 public:
  int operations = 0;
  std::map<std::string, std::set<Halide::Expr, ir::IRDeepCompare>> calls;

  void include(const Halide::Expr& expression) override {
    operations += seen_.insert(expression.get()).second ? 1 : 0;
    ir::IRGraphVisitor::include(expression);
  }

 private:
  using ir::IRGraphVisitor::include;
  using ir::IRGraphVisitor::visit;

  void visit(const ir::Call* call) override {
    if (call->call_type == ir::Call::Halide) calls[call->name].insert(call);
    ir::IRGraphVisitor::visit(call);
  }

  std::set<const ir::IRNode*> seen_;
};

schedules::Definition outline_definition(const ir::Definition& definition,
                                         const std::string& own_name,
                                         const std::map<std::string, std::string>& names) {
  schedules::Definition outlined;
  std::set<std::string> taken;
  const std::vector<ir::Dim>& dims = definition.schedule().dims();
  std::for_each(dims.begin(), dims.end() - 1, [&](const ir::Dim& dim) {
    outlined.loops.push_back(dim.is_rvar() ? stable_name(dim.var, taken) : dim.var);
    outlined.reductions += dim.is_rvar() ? 1 : 0;
  });
  OperationCounter counter;
  for (const Halide::Expr& value : definition.values()) counter.include(value);
  for (const Halide::Expr& argument : definition.args()) counter.include(argument);
  if (definition.predicate().defined()) counter.include(definition.predicate());
  outlined.operations = counter.operations;
  for (const auto& [name, calls] : counter.calls) {
    if (name != own_name) outlined.calls[names.at(name)] = static_cast<int>(calls.size());
  }
  return outlined;
}

bool is_copy(const ir::Function& function) {
  if (!function.is_pure() || function.values().size() != 1) return false;
  const auto* call = function.values()[0].as<ir::Call>();
  return call != nullptr &&
         (call->call_type == ir::Call::Halide || call->call_type == ir::Call::Image);
}

}  // namespace

Functions functions_of(const Halide::Pipeline& pipeline) {
  Functions outputs;
  for (const Halide::Func& output : pipeline.outputs()) outputs.push_back(output.function());
  const std::map<std::string, ir::Function> all = ir::build_environment(outputs);
  Functions functions;
  for (const std::string& name : ir::topological_order(outputs, all))
    functions.push_back(all.at(name));
  return functions;
}

Halide::Parameter input_read_by(const ir::Function& function) {
  if (!is_copy(function)) return {};
  const auto* call = function.values()[0].as<ir::Call>();
  return call->call_type == ir::Call::Image && function.name().starts_with(call->name + "_im")
             ? call->param
             : Halide::Parameter();
}

void unschedule(const Halide::Pipeline& pipeline) {
  for (ir::Function function : functions_of(pipeline)) {
    ir::FuncSchedule plain;
    for (const std::string& axis : function.args()) plain.storage_dims().push_back({axis});
    plain.estimates() = function.schedule().estimates();
    // An output's bounds are kept, because they are part of the algorithm and not of its schedule.
    if (is_output_of(pipeline, function)) plain.bounds() = function.schedule().bounds();
    function.schedule() = plain;
    if (!function.has_extern_definition()) reset_loops(function, function.definition());
    for (int update = 0; update < std::ssize(function.updates()); ++update)
      reset_loops(function, function.update(update));
  }
}

schedules::Outline outline_of(const Halide::Pipeline& pipeline) {
  std::map<std::string, std::string> names;
  std::set<std::string> taken;
  schedules::Outline outline;
  for (const ir::Function& function : functions_of(pipeline)) {
    schedules::Stage& stage = outline.emplace_back();
    stage.name = names[function.name()] = stable_name(function.name(), taken);
    stage.func_index = static_cast<int>(outline.size()) - 1;
    stage.is_input = input_read_by(function).defined();
    stage.is_output = is_output_of(pipeline, function);
    stage.is_copy = is_copy(function);
    for (const std::string& axis : function.args()) stage.axes.push_back({axis});
    for (const Halide::ExternFuncArgument& argument : function.extern_arguments()) {
      if (argument.is_func())
        outline[index_of(outline, names.at(ir::Function(argument.func).name()))]
            .is_extern_argument = true;
    }
    if (function.has_extern_definition()) continue;
    stage.definitions.push_back(outline_definition(function.definition(), function.name(), names));
    for (const ir::Definition& update : function.updates())
      stage.definitions.push_back(outline_definition(update, function.name(), names));
  }
  return outline;
}

}  // namespace pixbench::generator
