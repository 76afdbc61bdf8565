// Kernels whose counts are known on paper. They need an image without padding, whose sides are
// multiples of 32.

#include <array>
#include <vector>

#include "suites/transpose.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {
namespace {

const Suite<NoParams> suite{
    .name = "copy",
    .summary = "The input as it is.",
    .types = {PixelType::f32},
    .plan =
        [](const Shape& shape, const NoParams&) {
          return Plan{{{"input", shape}}, {{"output", shape}}};
        },
    .presets = {.quick = {{.sizes = {{256, 64}}}}},
};

void copy_rows(Inputs inputs, Outputs outputs, const NoParams& /*params*/) {
  for (std::int64_t y = 0; y < inputs[0].height; ++y)
    std::copy_n(inputs[0].row<float>(y, 0), inputs[0].width, outputs[0].row<float>(y, 0));
}

__device__ int own_index() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void coalesced(const float* in, float* out, int /*count*/) {
  out[own_index()] = in[own_index()];
}

__global__ void strided(const float* in, float* out, int count) {
  const int index = own_index() % warp_lanes * (count / warp_lanes) + own_index() / warp_lanes;
  out[index] = in[index];
}

__global__ void shifted(const float* in, float* out, int count) {
  const int index = (own_index() + 1) % count;
  out[index] = in[index];
}

__global__ void vectors(const float* in, float* out, int count) {
  if (own_index() < count / 4)
    reinterpret_cast<float4*>(out)[own_index()] = reinterpret_cast<const float4*>(in)[own_index()];
}

__global__ void uneven_loop(const float* in, float* out, int /*count*/) {
  const volatile float* pixel = in + own_index();
  float value = 0;
  for (int turn = 0; turn <= thread_x() % 4; ++turn) value = *pixel;
  out[own_index()] = value;
}

__global__ void two_branches(const float* in, float* out, int /*count*/) {
  const volatile float* pixel = in + own_index();
  float value = 0;
  if (thread_x() % warp_lanes < 16) {
    value = *pixel;
  } else {
    const float first = *pixel;
    value = fminf(first, *pixel);
  }
  out[own_index()] = value;
}

__global__ void four_lanes_to_a_counter(const float* in, float* out, int /*count*/) {
  __shared__ unsigned counters[8];
  atomicAdd(&counters[thread_x() % warp_lanes / 4], 1);
  out[own_index()] = in[own_index()];
}

__global__ void off_by_one(const float* in, float* out, int /*count*/) {
  out[own_index()] = in[own_index()] + 1;
}

using Copy = void (*)(const float*, float*, int);

void launch_copy(Copy copy, const void* from, const View& to, const Context& context) {
  const auto count = static_cast<int>(to.shape().pixels());
  launch(context, {count / 128, dim3(128)}, copy, static_cast<const float*>(from),
         static_cast<float*>(to.data), count);
}

Registration register_copy(const char* name, Copy copy) {
  return cuda::register_variant(
      suite, {.name = name, .prepare = [=](const Shapes&, const NoParams&, Context&) {
                return Prepared([=](Inputs inputs, Outputs outputs, Context& context) {
                  launch_copy(copy, inputs[0].data, outputs[0], context);
                });
              }});
}

Prepared through_scratch(const Shapes& shapes, const NoParams& /*params*/, Context& /*context*/) {
  return Kernel([scratch = allocate<float>(shapes.inputs[0].pixels())](
                    Inputs inputs, Outputs outputs, Context& context) {
    check(cudaMemcpyAsync(scratch.get(), inputs[0].data, inputs[0].shape().bytes(),
                          cudaMemcpyDeviceToDevice, stream_of(context)),
          "copying");
    for (int turn = 0; turn < 2; ++turn) launch_copy(coalesced, scratch.get(), outputs[0], context);
  });
}

Prepared from_host_memory(const Shapes& shapes, const NoParams& /*params*/, Context& /*context*/) {
  return Kernel([host = std::vector<float>(shapes.inputs[0].pixels())](
                    Inputs inputs, Outputs outputs, Context& context) {
    launch_copy(coalesced, host.data(), outputs[0], context);
    launch_copy(coalesced, inputs[0].data, outputs[0], context);
  });
}

template <int Padding>
__global__ void transpose(Planes<const float> in, Planes<float> out, Tiling tiling) {
  __shared__ float tile[32][32 + Padding];
  const Tiling::Corner corner = tiling.corner();
  for (int j = thread_y(); j < 32; j += 8)
    tile[j][thread_x()] = in.row(corner.y + j, 0)[corner.x + thread_x()];
  __syncthreads();
  for (int j = thread_y(); j < 32; j += 8)
    out.row(corner.x + j, 0)[corner.y + thread_x()] = tile[thread_x()][j];
}

template <int Padding>
Registration register_transpose(const char* name) {
  const auto run = [](Inputs inputs, Outputs outputs, Context& context) {
    const Tiling tiling(inputs[0].shape(), 32, 32);
    launch(context, {tiling.blocks, dim3(32, 8)}, transpose<Padding>,
           Planes<const float>(inputs[0]), Planes<float>(outputs[0]), tiling);
  };
  return cuda::register_variant(
      transpose_suite(),
      {.name = name,
       .types = {PixelType::f32},
       .prepare = [=](const Shapes&, const TransposeParams&, Context&) { return Prepared(run); }});
}

[[maybe_unused]] const std::array registrations{
    register_suite(suite),
    register_reference(suite, copy_rows),
    register_copy("coalesced", coalesced),
    register_copy("strided", strided),
    register_copy("shifted", shifted),
    register_copy("vectors", vectors),
    register_copy("uneven_loop", uneven_loop),
    register_copy("two_branches", two_branches),
    register_copy("four_lanes_to_a_counter", four_lanes_to_a_counter),
    register_copy("off_by_one", off_by_one),
    cuda::register_variant(suite, {.name = "through_scratch", .prepare = through_scratch}),
    cuda::register_variant(suite, {.name = "from_host_memory", .prepare = from_host_memory}),
    register_transpose<0>("unpadded"),
    register_transpose<1>("padded"),
    register_transpose<2>("padded_by_two"),
};

}  // namespace
}  // namespace pixbench::cuda
