#pragma once

#include <cstdint>
#include <vector>

#include <HalideRuntime.h>

#include <pixbench/halide_variant.h>

#include "harness/backends/halide/arguments.h"
#include "harness/backends/halide/runtime_hooks.h"

namespace pixbench {

/// False for a pipeline that runs once for each plane.
bool takes_all_planes(const halide_filter_metadata_t& metadata);

/// How a variant's pipelines are called. The defaults suit a suite that someone wrote.
struct CallOptions {
  bool interleaved = false;
  /// This has an entry for each input and then each output. If it is empty, the buffers are indexed
  /// as (x, y, plane), and a pipeline whose buffers have fewer dimensions runs once for each plane.
  std::vector<BufferIndexing> buffers{};
  /// Halide's own threads share the work of nested parallel loops, and can run `async` stages.
  bool uses_halide_threads = false;
  bool keeps_scratch = true;
};

/// A compiled pipeline with its arguments in place, and the scratch memory it reuses.
class PipelineCall {
 public:
  /// Throws `InputError` if the pipeline's arguments do not match the suite's. `device` is null on
  /// the CPU.
  PipelineCall(const HalidePipeline& pipeline, const Plan& plan, CallOptions options,
               const ParamValues& params, const halide_device_interface_t* device);
  PipelineCall(const PipelineCall&) = delete;
  PipelineCall& operator=(const PipelineCall&) = delete;

  void run(Inputs inputs, Outputs outputs, Context& context);

 private:
  struct Argument {
    Shape shape;
    Origin origin;
    BufferIndexing indexing;
    bool interleaved = false;
    halide_scalar_value_t scalar;
    halide_buffer_t buffer;
    std::vector<halide_dimension_t> dimensions;
    /// On a device, this buffer covers all planes, and `buffer` is a slice of it.
    halide_buffer_t whole;
    std::vector<halide_dimension_t> whole_dimensions;
  };

  void describe(const std::vector<Argument*>& arguments, const std::vector<Port>& ports,
                const Plan& plan, std::size_t first) const;
  /// Points an argument at one plane of a view, or at all if the pipeline takes them.
  void attach(Argument& argument, const ConstView& view, std::int64_t plane) const;
  void detach(Argument& argument) const;

  int (*call_)(void**);
  CallOptions options_;
  const halide_device_interface_t* device_;
  const halide_filter_metadata_t& metadata_;
  std::vector<Argument> arguments_;
  std::vector<void*> pointers_;
  std::vector<Argument*> inputs_;
  std::vector<Argument*> outputs_;
  ScratchCache scratch_;
};

}  // namespace pixbench
