// Both OpenCL variants, which differ only in the source that is generated.

#include "harness/backends/opencl/opencl.h"
#include "variants/stencil/opencl_source.h"

namespace pixbench::opencl {
namespace {

GroupLimits limits_of(const cl::Device& device, bool uses_local_tile) {
  GroupLimits limits{
      .items = static_cast<std::int64_t>(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>())};
  std::copy_n(device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().begin(), 3,
              limits.items_by_axis.begin());
  if (uses_local_tile) limits.local_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>();
  return limits;
}

template <bool UsesLocalTile>
Prepared prepare(const Shapes& shapes, const StencilParams& params, Context& context) {
  const Stencil stencil = stencil_of(params);
  const cl::Device device = device_of(context);
  GroupLimits limits = limits_of(device, UsesLocalTile);
  GroupSize group{};
  cl::Kernel kernel;
  // A compiled kernel may allow fewer items than the device does, for the registers that it takes.
  do {
    group = choose_group(stencil, limits);
    kernel = build(context, stencil_source(stencil, group, UsesLocalTile), "stencil");
    limits.items =
        static_cast<std::int64_t>(kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device));
  } while (group[0] * group[1] * group[2] > limits.items);
  context.set_counter("group_items", static_cast<double>(group[0] * group[1] * group[2]));
  if (UsesLocalTile)
    context.set_counter("local_bytes", static_cast<double>(tile_bytes(stencil, group)));

  const Shape& volume = shapes.inputs[0];
  const GroupSize sides{volume.width, volume.height, volume.planes};
  std::int64_t groups = 1;
  for (int axis = 0; axis < 3; ++axis) {
    groups *= (sides[axis] + group[axis] - 1) / group[axis];
    kernel.setArg(6 + axis, static_cast<cl_int>(sides[axis]));
  }
  return [=](Inputs inputs, Outputs outputs, Context& on) mutable {
    cl_uint next = 0;
    for (const ConstView& view : {inputs[0], ConstView(outputs[0])}) {
      kernel.setArg(next++, buffer_of(view));
      kernel.setArg(next++, cl_long{view.row_stride});
      kernel.setArg(next++, cl_long{view.plane_stride});
    }
    enqueue(on, kernel, cl::NDRange(groups * group[0], group[1], group[2]),
            cl::NDRange(group[0], group[1], group[2]));
  };
}

const Registration local_tile = opencl::register_variant(
    stencil_suite(),
    {.name = "local_tile",
     .idea =
         "Generated for the weights: a work-group loads its tile and ghost zone into local memory.",
     .prepare = prepare<true>});

const Registration global = opencl::register_variant(
    stencil_suite(),
    {.name = "global",
     .idea = "Generated for the weights: each item reads its taps from global memory.",
     .prepare = prepare<false>});

}  // namespace
}  // namespace pixbench::opencl
