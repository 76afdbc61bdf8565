#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <HalideRuntimeOpenCL.h>

#include "harness/backends/halide/device_link.h"

namespace pixbench {
namespace {

cl_command_queue harness_queue = nullptr;

const halide_device_interface_t* link_to_opencl(Context& context) {
  harness_queue = static_cast<cl_command_queue>(context.stream());
  return halide_opencl_device_interface();
}

const bool registered = device_links().emplace("opencl", link_to_opencl).second;

}  // namespace
}  // namespace pixbench

// These two replace the runtime's weak definitions, which would make a context of their own.

extern "C" int halide_acquire_cl_context(void* /*user*/, cl_context* context,
                                         cl_command_queue* queue, bool /*create*/) {
  *queue = pixbench::harness_queue;
  *context = nullptr;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the handle itself is what is asked for.
  return *queue == nullptr ? 0
                           : clGetCommandQueueInfo(*queue, CL_QUEUE_CONTEXT, sizeof(cl_context),
                                                   context, nullptr);
}

extern "C" int halide_release_cl_context(void* /*user*/) { return 0; }
