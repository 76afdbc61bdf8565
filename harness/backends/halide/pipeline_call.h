#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <HalideRuntime.h>

#include <pixbench/halide_variant.h>

#include "harness/backends/halide/runtime_hooks.h"

namespace pixbench {

/// Throws `InputError` if the value is a string or a list.
double number_in(const ParamValue& value);

/// False for a pipeline that runs once for each plane.
bool takes_all_planes(const halide_filter_metadata_t& metadata);

/// A compiled pipeline with its arguments in place, and the scratch memory it reuses.
class PipelineCall {
 public:
  /// Throws `InputError` if the pipeline's arguments do not match the suite's. `device` is null on
  /// the CPU.
  PipelineCall(const HalidePipeline& pipeline, const Shapes& shapes, bool interleaved,
               const ParamValues& params, const halide_device_interface_t* device);
  PipelineCall(const PipelineCall&) = delete;
  PipelineCall& operator=(const PipelineCall&) = delete;

  void run(Inputs inputs, Outputs outputs, Context& context);

 private:
  struct Argument {
    /// 0 for planar pixels.
    std::int64_t interleaved_planes = 0;
    halide_scalar_value_t scalar;
    halide_buffer_t buffer;
    std::array<halide_dimension_t, 3> dimensions;
    /// On a device, this buffer covers all planes, and `buffer` is a slice of it.
    halide_buffer_t whole;
    std::array<halide_dimension_t, 3> whole_dimensions;
  };

  /// Points an argument at one plane of a view, or at all if the pipeline takes them.
  void attach(Argument& argument, const ConstView& view, std::int64_t plane) const;
  void detach(Argument& argument) const;

  int (*call_)(void**);
  const halide_device_interface_t* device_;
  const halide_filter_metadata_t& metadata_;
  std::vector<Argument> arguments_;
  std::vector<void*> pointers_;
  std::vector<Argument*> inputs_;
  std::vector<Argument*> outputs_;
  ScratchCache scratch_;
};

}  // namespace pixbench
