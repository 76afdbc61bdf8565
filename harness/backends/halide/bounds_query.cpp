#include "harness/backends/halide/bounds_query.h"

#include <deque>

#include "harness/backends/halide/runtime_hooks.h"

namespace pixbench {

BoundsAnswer query_bounds(const HalidePipeline& pipeline, const std::vector<Region>& regions,
                          const ParamValues& params) {
  std::deque<halide_scalar_value_t> scalars;
  std::deque<halide_buffer_t> buffers;
  std::deque<std::vector<halide_dimension_t>> shapes;
  std::vector<void*> arguments;
  for (const halide_filter_argument_t& declared : arguments_of(*pipeline.metadata())) {
    if (declared.kind == halide_argument_kind_input_scalar) {
      arguments.push_back(&scalars.emplace_back(scalar_for(declared, params)));
      continue;
    }
    std::vector<halide_dimension_t>& shape = shapes.emplace_back();
    for (const Interval& interval : regions.at(buffers.size()))
      shape.emplace_back(static_cast<std::int32_t>(interval.min),
                         static_cast<std::int32_t>(interval.extent), 1);
    // A buffer without pixels makes the call a query.
    arguments.push_back(&buffers.emplace_back(halide_buffer_t{
        .type = declared.type, .dimensions = declared.dimensions, .dim = shape.data()}));
  }
  lend_to_halide(nullptr, nullptr);
  try {
    require_success(pipeline.call(arguments.data()));
  } catch (const std::runtime_error& error) {
    return {.refusal = error.what()};
  }
  BoundsAnswer answer;
  for (const std::vector<halide_dimension_t>& shape : shapes) {
    Region& region = answer.regions.emplace_back();
    std::vector<std::int64_t>& strides = answer.strides.emplace_back();
    for (const halide_dimension_t& dimension : shape) {
      region.push_back({dimension.min, dimension.extent});
      strides.push_back(dimension.stride);
    }
  }
  return answer;
}

}  // namespace pixbench
