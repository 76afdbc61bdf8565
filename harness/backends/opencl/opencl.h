// What an OpenCL variant needs. A view's `data` is a cl_mem, and the context's stream a queue.
#pragma once

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#include <string>

#include <CL/opencl.hpp>

#include <pixbench/variant.h>

namespace pixbench::opencl {

inline cl::CommandQueue queue_of(const Context& context) {
  return cl::CommandQueue(static_cast<cl_command_queue>(context.stream()), true);
}

inline cl::Device device_of(const Context& context) {
  return queue_of(context).getInfo<CL_QUEUE_DEVICE>();
}

inline cl::Buffer buffer_of(const ConstView& view) {
  return cl::Buffer(static_cast<cl_mem>(const_cast<void*>(view.data)), true);
}

/// Compiles a kernel; call it from `prepare`. It honours `--dump-source`, and throws the compiler's
/// messages on failure.
cl::Kernel build(const Context& context, const std::string& source, const std::string& kernel_name);

/// Enqueues a kernel for timing. A sample lasts from its first kernel's start to its last's end.
void enqueue(Context& context, const cl::Kernel& kernel, const cl::NDRange& items,
             const cl::NDRange& group);

template <class Params>
Registration register_variant(const Suite<Params>& suite, Variant<Params> variant) {
  variant.name = "opencl/" + variant.name;
  variant.device = "opencl";
  return pixbench::register_variant(suite, variant);
}

}  // namespace pixbench::opencl
