#include "harness/generator/reference.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "harness/schedules/plain_schedule.h"

namespace pixbench::generator {
namespace {

namespace ir = Halide::Internal;

/// Finds out how a pipeline's results can depend on rounding.
class RoundingFinder : public ir::IRGraphVisitor {
 public:
  /// These two mean what they do in a `GeneratorTable`.
  int float_bits = 0;
  bool has_thresholds = false;

  void include_root(const Halide::Expr& expression) {
    is_in_step_ = false;
    include(expression);
  }

 private:
  using ir::IRGraphVisitor::include;

  void note_bits(int bits) { float_bits = float_bits == 0 ? bits : std::min(float_bits, bits); }

  void include(const Halide::Expr& expression) override {
    const bool is_float = expression.type().is_float();
    const auto* call = expression.as<ir::Call>();
    const auto calls = [&](const char* name) {
      return call != nullptr && call->call_type != ir::Call::Halide && call->name.starts_with(name);
    };
    if (is_float) note_bits(expression.type().bits());
    // This approximation has about as many correct bits as an f16.
    if (calls("fast_inverse")) note_bits(16);
    has_thresholds |= is_float && is_in_step_;
    const bool outer = std::exchange(is_in_step_, !is_float || calls("floor") || calls("ceil") ||
                                                      calls("round") || calls("trunc"));
    ir::IRGraphVisitor::include(expression);
    is_in_step_ = outer;
  }

  /// True within an operation whose result changes in steps, such as a comparison or a cast.
  bool is_in_step_ = false;
};

void find_rounding(const Halide::Pipeline& pipeline, RoundingFinder& finder) {
  for (const ir::Function& function : functions_of(pipeline)) {
    if (function.has_extern_definition()) continue;
    std::vector<ir::Definition> definitions = function.updates();
    definitions.push_back(function.definition());
    for (const ir::Definition& definition : definitions) {
      for (const Halide::Expr& value : definition.values()) finder.include_root(value);
      for (const Halide::Expr& argument : definition.args()) finder.include_root(argument);
      if (definition.predicate().defined()) finder.include_root(definition.predicate());
    }
  }
}

double longest_float_reduction(const Halide::Pipeline& pipeline,
                               const schedules::Outline& outline) {
  const Functions functions = functions_of(pipeline);
  std::int64_t longest = 0;
  for (const schedules::Stage& stage : outline) {
    const std::vector<Halide::Type>& types = functions[stage.func_index].output_types();
    if (std::find(types.begin(), types.end(), Halide::Float(32)) == types.end()) continue;
    for (const schedules::Definition& definition : stage.definitions)
      longest = std::max(longest, definition.domain);
  }
  return static_cast<double>(longest);
}

/// A constant bound becomes the estimate, since only estimates reach the pipeline's metadata.
void adapt_constraints(Halide::Parameter buffer) {
  if (!buffer.is_buffer()) return;
  buffer.set_host_alignment(buffer.type().bytes());
  for (int axis = 0; axis < buffer.dimensions(); ++axis) {
    buffer.set_stride_constraint(axis, {});
    if (ir::is_const(buffer.min_constraint(axis)))
      buffer.set_min_constraint_estimate(axis, buffer.min_constraint(axis));
    if (ir::is_const(buffer.extent_constraint(axis)))
      buffer.set_extent_constraint_estimate(axis, buffer.extent_constraint(axis));
  }
}

}  // namespace

std::string make_reference(const Parameters& inputs, const Halide::Pipeline& pipeline) {
  const CaseSizes sizes = estimated_case(inputs, pipeline);
  schedules::Outline outline = outline_of(pipeline);
  measure(pipeline, sizes, outline);
  double largest_buffer = 1;
  for (const auto& [name, extents] : sizes.extents)
    largest_buffer = std::max(largest_buffer,
                              std::reduce(extents.begin(), extents.end(), 1.0, std::multiplies()));
  const schedules::PlainSchedule plain = plain_schedule(outline, largest_buffer);
  apply(plain.schedule, pipeline);

  for (const Halide::Parameter& input : inputs) adapt_constraints(input);
  for (const Halide::Func& output : pipeline.outputs()) {
    for (const Halide::Parameter& buffer : output.function().output_buffers())
      adapt_constraints(buffer);
  }
  RoundingFinder finder;
  find_rounding(pipeline, finder);
  return fmt::format("{:e}, {}, {}, {:e}\n", plain.operations_per_value, finder.float_bits,
                     finder.has_thresholds,
                     longest_float_reduction(pipeline, outline) / largest_buffer);
}

}  // namespace pixbench::generator
