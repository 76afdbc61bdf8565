#include <algorithm>
#include <optional>

#include "harness/api/buffer_axes.h"
#include "harness/generator/stages.h"

namespace pixbench::generator {
namespace {

namespace ir = Halide::Internal;
using Halide::Expr;
using Boxes = std::map<std::string, ir::Box>;

/// This is assumed for an axis whose extent depends on pixel values.
constexpr std::int64_t unknown_extent = 256;

/// Substitutes the buffers' extents and, optionally, the scalars' values into an expression.
class Substitution : public ir::IRMutator {
 public:
  Substitution(const CaseSizes& facts, bool with_scalars)
      : facts_(facts), with_scalars_(with_scalars) {}

  Expr operator()(const Expr& expression) { return ir::simplify(mutate(expression)); }

 private:
  using ir::IRMutator::visit;

  Expr visit(const ir::Variable* variable) override {
    if (!variable->param.defined()) return variable;
    const std::string& owner = variable->param.name();
    if (const auto found = facts_.extents.find(owner); found != facts_.extents.end()) {
      for (std::size_t axis = 0; axis < found->second.size(); ++axis) {
        if (variable->name == owner + ".min." + std::to_string(axis)) return 0;
        if (variable->name == owner + ".extent." + std::to_string(axis))
          return static_cast<int>(found->second[axis]);
      }
    }
    const auto found = facts_.scalars.find(owner);
    if (!with_scalars_ || found == facts_.scalars.end()) return variable;
    return Halide::cast(variable->type, Expr(found->second));
  }

  Expr visit(const ir::Call* call) override {
    return call->is_strict_float_intrinsic() ? mutate(ir::unstrictify_float(call))
                                             : ir::IRMutator::visit(call);
  }

  const CaseSizes& facts_;
  bool with_scalars_;
};

class Inference {
 public:
  explicit Inference(Functions functions) : functions_(std::move(functions)) {
    std::vector<std::string> order;
    std::map<std::string, ir::Function> by_name;
    for (const ir::Function& function : functions_) {
      order.push_back(function.name());
      by_name[function.name()] = function;
    }
    value_bounds_ = ir::compute_function_value_bounds(order, by_name);
  }

  /// Returns the regions of other functions and inputs that are read to compute `region`.
  [[nodiscard]] Boxes read_by(const ir::Function& function, const ir::Box& region) const {
    if (function.has_extern_definition()) return {};
    ir::Scope<ir::Interval> scope;
    for (std::size_t axis = 0; axis < region.size(); ++axis)
      scope.push(function.args()[axis], region[axis]);
    std::vector<Expr> parts = function.values();
    for (const ir::Definition& update : function.updates()) {
      for (const auto& [name, min, extent] : update.schedule().rvars())
        scope.push(name, {min, min + extent - 1});
      parts.insert(parts.end(), update.values().begin(), update.values().end());
      parts.insert(parts.end(), update.args().begin(), update.args().end());
    }
    Boxes boxes = ir::boxes_required(
        ir::Call::make(Halide::Int(32), ir::Call::bundle, parts, ir::Call::PureIntrinsic), scope,
        value_bounds_);
    boxes.erase(function.name());
    return boxes;
  }

  /// Returns the required region of every function, with the scalars left symbolic.
  [[nodiscard]] Boxes regions(const CaseSizes& facts) const {
    Substitution known(facts, false);
    Boxes regions;
    std::for_each(functions_.rbegin(), functions_.rend(), [&](const ir::Function& function) {
      ir::Box& region = regions[function.name()];
      if (const auto output = facts.extents.find(function.name()); output != facts.extents.end()) {
        region = {};
        for (int axis = 0; axis < function.dimensions(); ++axis)
          region.push_back({0, static_cast<int>(output->second.at(axis)) - 1});
      }
      region.bounds.resize(function.dimensions());
      for (ir::Interval& interval : region.bounds) {
        if (interval.is_bounded()) interval = {known(interval.min), known(interval.max)};
      }
      for (const auto& [name, box] : read_by(function, region)) ir::merge_boxes(regions[name], box);
    });
    return regions;
  }

 private:
  Functions functions_;
  ir::FuncValueBounds value_bounds_;
};

std::optional<std::int64_t> extent_of(const ir::Interval& interval, Substitution& known) {
  return interval.is_bounded() ? ir::as_const_int(known(interval.max - interval.min + 1))
                               : std::nullopt;
}

/// Returns the case with a larger width and height. With `planes_too` it also adds a plane, unless
/// the pipeline fixes their number.
CaseSizes enlarged(CaseSizes facts, const Functions& functions, bool planes_too) {
  const bool has_three_planes =
      std::any_of(functions.begin(), functions.end(), [](const ir::Function& function) {
        const auto& buffers = function.output_buffers();
        const auto& bounds = function.schedule().bounds();
        return function.dimensions() > 2 &&
               (buffers.front().extent_constraint(2).defined() ||
                std::any_of(bounds.begin(), bounds.end(), [&](const ir::Bound& bound) {
                  return bound.var == function.args()[2];
                }));
      });
  for (auto& [name, extents] : facts.extents) {
    const BufferAxes axes = axes_of(extents);
    for (int axis = 0; axis < std::ssize(extents); ++axis) {
      if (axis == axes.x || axis == axes.y) {
        extents[axis] += 1 << 16;
      } else if (planes_too && !has_three_planes && !facts.has_fixed_planes) {
        ++extents[axis];
      }
    }
  }
  return facts;
}

}  // namespace

std::optional<std::int64_t> value_in(const CaseSizes& sizes, const Expr& expression) {
  return ir::as_const_int(Substitution(sizes, true)(expression));
}

void measure(const Halide::Pipeline& pipeline, const CaseSizes& facts,
             schedules::Outline& outline) {
  const Functions functions = functions_of(pipeline);
  const Inference inference(functions);
  const Boxes regions = inference.regions(facts);
  const Boxes larger = inference.regions(enlarged(facts, functions, false));
  const Boxes deeper = inference.regions(enlarged(facts, functions, true));
  Substitution known(facts, true);
  Substitution known_in_any_case(facts, false);

  std::map<std::string, schedules::Stage*> stages;
  for (std::size_t index = 0; index < functions.size(); ++index) {
    const ir::Function& function = functions[index];
    schedules::Stage& stage = *(stages[function.name()] = &outline[index]);
    ir::Box middle;
    for (std::size_t i = 0; i < stage.axes.size(); ++i) {
      const ir::Interval& interval = regions.at(function.name())[i];
      schedules::Axis& axis = stage.axes[i];
      axis.extent = extent_of(interval, known).value_or(unknown_extent);
      axis.is_known = extent_of(interval, known).has_value();
      if (interval.is_bounded()) axis.min = ir::as_const_int(known(interval.min)).value_or(0);
      axis.grows =
          extent_of(larger.at(function.name())[i], known).value_or(unknown_extent) != axis.extent;
      axis.fixed = extent_of(deeper.at(function.name())[i], known_in_any_case) == axis.extent &&
                   ir::is_const(interval.min);
      middle.push_back(ir::Interval::single_point(static_cast<int>(axis.min + axis.extent / 2)));
    }

    for (std::size_t update = 0; update < function.updates().size(); ++update) {
      for (const ir::ReductionVariable& variable : function.updates()[update].schedule().rvars())
        stage.definitions[update + 1].domain *=
            ir::as_const_int(known(variable.extent)).value_or(1);
    }

    const Boxes anywhere = inference.read_by(function, ir::Box(stage.axes.size()));
    stage.may_overcompute =
        !function.has_extern_definition() &&
        std::all_of(anywhere.begin(), anywhere.end(), [&](const auto& read) {
          const auto& bounds = read.second.bounds;
          return (stages.contains(read.first) && stages[read.first]->may_overcompute) ||
                 std::all_of(bounds.begin(), bounds.end(),
                             [](const ir::Interval& interval) { return interval.is_bounded(); });
        });
    for (const auto& [name, box] : inference.read_by(function, middle)) {
      if (stages.contains(name) && box.size() > 1 && stages[name]->axes[1].grows)
        stages[name]->rows_read =
            std::max(stages[name]->rows_read, extent_of(box[1], known).value_or(unknown_extent));
    }
  }
}

}  // namespace pixbench::generator
