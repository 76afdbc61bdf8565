#include "harness/backends/halide/pipeline_call.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace pixbench {

bool takes_all_planes(const halide_filter_metadata_t& metadata) {
  const auto arguments = arguments_of(metadata);
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const auto& argument) { return argument.dimensions >= 3; });
}

PipelineCall::PipelineCall(const HalidePipeline& pipeline, const Plan& plan, CallOptions options,
                           const ParamValues& params, const halide_device_interface_t* device)
    : call_(pipeline.call),
      options_(std::move(options)),
      device_(device),
      metadata_(*pipeline.metadata()),
      arguments_(metadata_.num_arguments) {
  for (const halide_filter_argument_t& declared : arguments_of(metadata_)) {
    Argument& argument = arguments_[pointers_.size()];
    if (declared.kind == halide_argument_kind_input_scalar) {
      argument.scalar = scalar_for(declared, params);
      pointers_.push_back(&argument.scalar);
      continue;
    }
    if (declared.dimensions > 3 && options_.buffers.empty())
      throw InputError(fmt::format("the buffer {} has more than three dimensions", declared.name));
    argument.dimensions.resize(std::max(declared.dimensions, 3));
    argument.buffer.dimensions = declared.dimensions;
    argument.buffer.dim = argument.dimensions.data();
    pointers_.push_back(&argument.buffer);
    (declared.kind == halide_argument_kind_input_buffer ? inputs_ : outputs_).push_back(&argument);
  }
  if (options_.buffers.empty() &&
      (inputs_.size() != plan.inputs.size() || outputs_.size() != plan.outputs.size())) {
    throw InputError(
        fmt::format("the generator has {} input and {} output buffers, but the suite {} and {}",
                    inputs_.size(), outputs_.size(), plan.inputs.size(), plan.outputs.size()));
  }
  if (options_.interleaved && !takes_all_planes(metadata_))
    throw InputError("INTERLEAVED needs buffers of three dimensions");
  describe(inputs_, plan.inputs, plan, 0);
  describe(outputs_, plan.outputs, plan, inputs_.size());
}

void PipelineCall::describe(const std::vector<Argument*>& arguments, const std::vector<Port>& ports,
                            const Plan& plan, std::size_t first) const {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    Argument& argument = *arguments[i];
    const PortOptions& port_options = plan.options_of(ports[i]);
    argument.shape = ports[i].shape;
    argument.origin = port_options.origin;
    argument.interleaved = options_.interleaved && !port_options.planar;
    if (!options_.buffers.empty()) argument.indexing = options_.buffers[first + i];
  }
}

void PipelineCall::attach(Argument& argument, const ConstView& view, std::int64_t plane) const {
  const auto set = [&](std::size_t axis, const Interval& interval, std::int64_t stride) {
    argument.dimensions[axis] = {static_cast<std::int32_t>(interval.min),
                                 static_cast<std::int32_t>(interval.extent),
                                 static_cast<std::int32_t>(stride)};
  };
  const BufferIndexing& indexing = argument.indexing;
  const Shape& shape = argument.shape;
  set(indexing.axes.x, {argument.origin.x, shape.width}, argument.interleaved ? shape.planes : 1);
  set(indexing.axes.y, {argument.origin.y, shape.height}, view.row_stride);
  const std::int64_t plane_stride = argument.interleaved ? 1 : view.plane_stride;
  std::int64_t planes = shape.planes;
  for (std::size_t higher = indexing.higher.size(); higher-- > 0;) {
    planes /= indexing.higher[higher].extent;
    set(3 + higher, indexing.higher[higher], planes * plane_stride);
  }
  set(indexing.plane_axis(), {argument.origin.plane, planes}, plane_stride);

  halide_buffer_t& buffer = argument.buffer;
  buffer.type = halide_type_for(view.type);
  if (device_ == nullptr) {
    buffer.host = reinterpret_cast<std::uint8_t*>(
        const_cast<std::byte*>(view.raw_row(0, plane % view.planes)));
    return;
  }

  // A device handle does not support pointer arithmetic, so Halide slices the plane out.
  const auto handle = reinterpret_cast<std::uintptr_t>(view.data);
  if (buffer.dimensions == 3)
    return require_success(device_->wrap_native(nullptr, &buffer, handle, device_));
  argument.whole_dimensions = argument.dimensions;
  argument.whole_dimensions[buffer.dimensions] = argument.dimensions[2];
  argument.whole = {.type = buffer.type,
                    .dimensions = buffer.dimensions + 1,
                    .dim = argument.whole_dimensions.data()};
  require_success(device_->wrap_native(nullptr, &argument.whole, handle, device_));
  require_success(device_->device_slice(nullptr, &argument.whole, buffer.dimensions,
                                        static_cast<int>(plane % view.planes), &buffer));
}

void PipelineCall::detach(Argument& argument) const {
  if (device_ == nullptr) return;
  const bool sliced = argument.buffer.dimensions < 3;
  if (sliced) require_success(device_->device_release_crop(nullptr, &argument.buffer));
  require_success(device_->detach_native(nullptr, sliced ? &argument.whole : &argument.buffer));
  argument.buffer.flags = 0;
}

void PipelineCall::run(Inputs inputs, Outputs outputs, Context& context) {
  if (options_.uses_halide_threads) halide_set_num_threads(context.threads());
  lend_to_halide(options_.uses_halide_threads ? nullptr : &context,
                 options_.keeps_scratch ? &scratch_ : nullptr);
  const std::int64_t calls =
      takes_all_planes(metadata_) || !options_.buffers.empty() ? 1 : outputs.front().planes;
  for (std::int64_t plane = 0; plane < calls; ++plane) {
    for (std::size_t i = 0; i < inputs_.size(); ++i) attach(*inputs_[i], inputs[i], plane);
    for (std::size_t i = 0; i < outputs.size(); ++i) attach(*outputs_[i], outputs[i], plane);
    const int code = call_(pointers_.data());
    for (Argument* argument : inputs_) detach(*argument);
    for (Argument* argument : outputs_) detach(*argument);
    require_success(code);
  }
}

}  // namespace pixbench
