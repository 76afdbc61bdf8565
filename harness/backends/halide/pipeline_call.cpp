#include "harness/backends/halide/pipeline_call.h"

#include <algorithm>
#include <span>
#include <variant>

#include <fmt/format.h>

namespace pixbench {
namespace {

std::span<const halide_filter_argument_t> arguments_of(const halide_filter_metadata_t& metadata) {
  return {metadata.arguments, static_cast<std::size_t>(metadata.num_arguments)};
}

halide_scalar_value_t scalar_for(const halide_filter_argument_t& argument,
                                 const ParamValues& params) {
  const auto found = params.find(argument.name);
  if (found == params.end()) {
    if (argument.scalar_def != nullptr) return *argument.scalar_def;
    throw InputError(
        fmt::format("the generator's input {} is no parameter, and has no default", argument.name));
  }
  const double number = number_in(found->second);
  halide_scalar_value_t scalar;
  if (argument.type.code != halide_type_float) {
    // Every platform here is little-endian, so this also sets the narrower integers.
    scalar.u.i64 = static_cast<std::int64_t>(number);
  } else if (argument.type.bits == 32) {
    scalar.u.f32 = static_cast<float>(number);
  } else {
    scalar.u.f64 = number;
  }
  return scalar;
}

halide_type_t halide_type_for(PixelType type) {
  const auto bits = static_cast<std::uint8_t>(8 * pixel_bytes(type));
  if (type == PixelType::f32) return {halide_type_float, bits};
  return {type == PixelType::s16 ? halide_type_int : halide_type_uint, bits};
}

}  // namespace

double number_in(const ParamValue& value) {
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
  if (const auto* real = std::get_if<double>(&value)) return *real;
  throw InputError("a Halide scalar must be a number");
}

bool takes_all_planes(const halide_filter_metadata_t& metadata) {
  const auto arguments = arguments_of(metadata);
  return std::any_of(arguments.begin(), arguments.end(),
                     [](const auto& argument) { return argument.dimensions >= 3; });
}

PipelineCall::PipelineCall(const HalidePipeline& pipeline, const Shapes& shapes, bool interleaved,
                           const ParamValues& params, const halide_device_interface_t* device)
    : call_(pipeline.call),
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
    if (declared.dimensions > 3)
      throw InputError(fmt::format("the buffer {} has more than three dimensions", declared.name));
    argument.buffer.dimensions = declared.dimensions;
    argument.buffer.dim = argument.dimensions.data();
    pointers_.push_back(&argument.buffer);
    (declared.kind == halide_argument_kind_input_buffer ? inputs_ : outputs_).push_back(&argument);
  }
  if (inputs_.size() != shapes.inputs.size() || outputs_.size() != shapes.outputs.size()) {
    throw InputError(
        fmt::format("the generator has {} input and {} output buffers, but the suite {} and {}",
                    inputs_.size(), outputs_.size(), shapes.inputs.size(), shapes.outputs.size()));
  }
  if (!interleaved) return;
  if (!takes_all_planes(metadata_))
    throw InputError("INTERLEAVED needs buffers of three dimensions");
  for (std::size_t i = 0; i < inputs_.size(); ++i)
    inputs_[i]->interleaved_planes = shapes.inputs[i].planes;
  for (std::size_t i = 0; i < outputs_.size(); ++i)
    outputs_[i]->interleaved_planes = shapes.outputs[i].planes;
}

void PipelineCall::attach(Argument& argument, const ConstView& view, std::int64_t plane) const {
  const auto dimension = [](std::int64_t extent, std::int64_t stride) {
    return halide_dimension_t(0, static_cast<std::int32_t>(extent),
                              static_cast<std::int32_t>(stride));
  };
  halide_buffer_t& buffer = argument.buffer;
  argument.dimensions = {dimension(view.width, 1), dimension(view.height, view.row_stride),
                         dimension(view.planes, view.plane_stride)};
  if (const std::int64_t planes = argument.interleaved_planes; planes > 0) {
    argument.dimensions[0] = dimension(view.width / planes, planes);
    argument.dimensions[2] = dimension(planes, 1);
  }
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
  lend_to_halide(context, scratch_);
  const std::int64_t calls = takes_all_planes(metadata_) ? 1 : outputs.front().planes;
  for (std::int64_t plane = 0; plane < calls; ++plane) {
    for (std::size_t i = 0; i < inputs.size(); ++i) attach(*inputs_[i], inputs[i], plane);
    for (std::size_t i = 0; i < outputs.size(); ++i) attach(*outputs_[i], outputs[i], plane);
    const int code = call_(pointers_.data());
    for (Argument* argument : inputs_) detach(*argument);
    for (Argument* argument : outputs_) detach(*argument);
    require_success(code);
  }
}

}  // namespace pixbench
