#include "harness/generator/case_sizes.h"

#include "harness/api/buffer_axes.h"

namespace pixbench::generator {
namespace {

namespace ir = Halide::Internal;

constexpr std::int64_t usual_side = 1024;
constexpr std::int64_t usual_planes = 3;

/// Returns the buffer's extents with this width, height and number of planes wherever it has no
/// estimate, and also in x and y if `resizes`.
std::vector<std::int64_t> extents_of(const Halide::Parameter& buffer, const Shape& shape,
                                     bool resizes) {
  std::vector<std::int64_t> extents(buffer.dimensions());
  for (int axis = 0; axis < buffer.dimensions(); ++axis) {
    for (const Halide::Expr& known :
         {buffer.extent_constraint_estimate(axis), buffer.extent_constraint(axis)}) {
      if (known.defined()) extents[axis] = value_in({}, known).value_or(extents[axis]);
    }
  }
  const BufferAxes axes = axes_of(extents);
  for (int axis = 0; axis < buffer.dimensions(); ++axis) {
    const bool is_plane = axis != axes.x && axis != axes.y;
    if (extents[axis] != 0 && (!resizes || (is_plane && buffer.dimensions() > 3))) continue;
    extents[axis] = is_plane ? shape.planes : (axis == axes.x ? shape.width : shape.height);
  }
  return extents;
}

double estimate_of(const Halide::Parameter& scalar) {
  for (const Halide::Expr& known : {scalar.estimate(), scalar.default_value()}) {
    if (!known.defined() || scalar.type().is_handle()) continue;
    if (const auto value = ir::as_const_float(ir::simplify(Halide::cast<double>(known))))
      return *value;
  }
  return 1;
}

}  // namespace

CaseSizes estimated_case(const Parameters& inputs, const Halide::Pipeline& pipeline) {
  const Shape usual{PixelType::u8, usual_side, usual_side, usual_planes};
  CaseSizes sizes;
  for (const Halide::Parameter& input : inputs) {
    if (input.is_buffer()) {
      sizes.extents[input.name()] = extents_of(input, usual, false);
    } else {
      sizes.scalars[input.name()] = estimate_of(input);
    }
  }
  for (const Halide::Func& output : pipeline.outputs())
    sizes.extents[output.name()] =
        extents_of(output.function().output_buffers().front(), usual, false);
  return sizes;
}

CaseSizes sizes_of(const schedules::OutlinedCase& the_case, const Parameters& inputs,
                   const Halide::Pipeline& pipeline) {
  CaseSizes sizes{.scalars = the_case.scalars, .has_fixed_planes = the_case.has_fixed_planes};
  std::size_t next = 0;
  for (const Halide::Parameter& input : inputs) {
    if (input.is_buffer())
      sizes.extents[input.name()] = extents_of(input, the_case.shapes.at(next++), true);
  }
  // A plan has an input even if the pipeline has none.
  next = std::max<std::size_t>(next, 1);
  for (const Halide::Func& output : pipeline.outputs()) {
    sizes.extents[output.name()] =
        extents_of(output.function().output_buffers().front(), the_case.shapes.at(next), true);
    next += output.outputs();
  }
  return sizes;
}

}  // namespace pixbench::generator
