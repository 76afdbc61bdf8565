// A small algorithm with right kernels, and one for each bug that the emulator must catch.

#include <array>

#include "harness/backends/cuda/cuda_device.h"
#include "variants/cuda_support.h"

namespace pixbench::cuda {
namespace {

using Pixel = std::uint8_t;
constexpr int run_length = 64;

const Suite<NoParams> suite{
    .name = "neighbours",
    .summary = "The sum of each pixel's left and right neighbours.",
    .types = {PixelType::u8},
    .plan =
        [](const Shape& shape, const NoParams&) {
          return Plan{{{"input", shape}}, {{"output", shape}}};
        },
    .presets = {.quick = {{.sizes = {{200, 30}}}}},
};

void add_neighbours(Inputs inputs, Outputs outputs, const NoParams& /*params*/) {
  const ConstView& in = inputs[0];
  for (std::int64_t i = 0; i < in.shape().pixels(); ++i) {
    const std::int64_t x = i % in.width;
    const std::int64_t y = i / in.width % in.height;
    const std::int64_t plane = i / in.width / in.height;
    outputs[0].at<Pixel>(x, y, plane) =
        in.nearest<Pixel>(x - 1, y, plane) + in.nearest<Pixel>(x + 1, y, plane);
  }
}

enum class Bug {
  none,
  no_barrier,
  barrier_missing_backwards,
  short_halo,
  divergent_barrier,
  partial_shuffle,
  misaligned_load,
  reads_past_end,
  writes_past_end,
  tall_grid,
  large_block,
  much_shared_memory,
  host_reads_device,
  writes_input,
  other_stream,
  skips_third_call,
};

__global__ void through_shared_memory(Planes<const Pixel> in, Planes<Pixel> out, Tiling tiling,
                                      Bug bug) {
  auto* tile = shared_memory<Pixel>();
  const Tiling::Corner corner = tiling.corner();
  const int i = thread_x();
  const int x = corner.x + i;
  const auto pixel = [&](int at) { return in.nearest(at, corner.y, corner.plane); };
  if (bug == Bug::divergent_barrier && x >= in.width) return;

  tile[i + 1] = pixel(x);
  if (i == 0) tile[0] = pixel(x - 1);
  if (i == run_length - 1 && bug != Bug::short_halo) tile[i + 2] = pixel(x + 1);
  if (bug != Bug::no_barrier && bug != Bug::barrier_missing_backwards) __syncthreads();
  // If a thread reads only what earlier threads stored, a missing barrier goes unnoticed when those
  // threads run first.
  const Pixel right = bug == Bug::barrier_missing_backwards ? pixel(x + 1) : tile[i + 2];
  if (x < in.width + (bug == Bug::writes_past_end ? 1 : 0))
    out.row(corner.y, corner.plane)[x] = tile[i] + right;

  const Pixel* row = in.row(corner.y, corner.plane);
  if (bug == Bug::misaligned_load && in.width > 8)
    tile[0] = *reinterpret_cast<const volatile unsigned*>(row + 1);
  if (bug == Bug::reads_past_end) tile[0] = row[in.width];
}

__global__ void through_shuffles(Planes<const Pixel> in, Planes<Pixel> out, Tiling tiling,
                                 Bug bug) {
  const Tiling::Corner corner = tiling.corner();
  const int x = corner.x + thread_x();
  const int lane = thread_x() % warpSize;
  if (bug == Bug::partial_shuffle && x >= in.width) return;
  const int own = in.nearest(x, corner.y, corner.plane);
  const int left = __shfl_up_sync(~0U, own, 1);
  const int right = __shfl_down_sync(~0U, own, 1);
  if (x >= in.width) return;
  out.row(corner.y, corner.plane)[x] =
      (lane == 0 ? in.nearest(x - 1, corner.y, corner.plane) : left) +
      (lane == warpSize - 1 ? in.nearest(x + 1, corner.y, corner.plane) : right);
}

__global__ void nothing() {}

Registration with_bug(const std::string& name, Bug bug,
                      decltype(&through_shuffles) kernel = through_shared_memory,
                      const std::string& device = PIXBENCH_CUDA_DEVICE) {
  const Kernel run = [=, calls = 0](Inputs inputs, Outputs outputs, Context& context) mutable {
    if (++calls == 3 && bug == Bug::skips_third_call) return;
    if (bug == Bug::other_stream) {
      cudaLaunchConfig_t elsewhere{dim3(1), dim3(1), 0, nullptr};
      cudaStreamCreateWithFlags(&elsewhere.stream, cudaStreamNonBlocking);
      cudaLaunchKernelEx(&elsewhere, nothing);
      cudaStreamDestroy(elsewhere.stream);
    }
    const Tiling tiling(inputs[0].shape(), run_length, 1);
    if (bug == Bug::tall_grid) {
      const cudaLaunchConfig_t block_per_row{dim3(1, inputs[0].height), dim3(1), 0,
                                             stream_of(context)};
      cudaLaunchKernelEx(&block_per_row, nothing);
    }
    if (bug == Bug::large_block) launch(context, {1, dim3(33, 32)}, nothing);
    if (bug == Bug::much_shared_memory) launch(context, {1, dim3(1), 50'000}, nothing);
    if (bug == Bug::host_reads_device && *static_cast<const volatile Pixel*>(inputs[0].data) == 7)
      return;
    launch(context, {tiling.blocks, dim3(run_length), run_length + 2}, kernel,
           Planes<const Pixel>(inputs[0]), Planes<Pixel>(outputs[0]), tiling, bug);
    if (bug == Bug::writes_input)
      cudaMemsetAsync(const_cast<void*>(inputs[0].data), 0x5a, inputs[0].width, stream_of(context));
  };
  return pixbench::register_variant(
      suite, {.name = device + "/" + name,
              .device = device,
              .prepare = [=](const Shapes&, const NoParams&, Context&) { return Prepared(run); }});
}

[[maybe_unused]] const std::array registrations{
    register_suite(suite),
    register_reference(suite, add_neighbours),
    with_bug("right", Bug::none),
    with_bug("right_shuffles", Bug::none, through_shuffles),
    with_bug("partial_shuffle", Bug::partial_shuffle, through_shuffles),
    with_bug("no_barrier", Bug::no_barrier),
    with_bug("barrier_missing_backwards", Bug::barrier_missing_backwards),
    with_bug("short_halo", Bug::short_halo),
    with_bug("divergent_barrier", Bug::divergent_barrier),
    with_bug("misaligned_load", Bug::misaligned_load),
    with_bug("reads_past_end", Bug::reads_past_end),
    with_bug("writes_past_end", Bug::writes_past_end),
    with_bug("tall_grid", Bug::tall_grid),
    with_bug("large_block", Bug::large_block),
    with_bug("much_shared_memory", Bug::much_shared_memory),
    with_bug("host_reads_device", Bug::host_reads_device),
    with_bug("writes_input", Bug::writes_input),
    with_bug("other_stream", Bug::other_stream),

    // The emulator poses as a real GPU here, so that tests cover the GPU timing and reporting code.
    register_device_kind(
        "pretend", {find_gpus, [](int index) { return std::make_unique<CudaDevice>(index); }}),
    with_bug("a_fault", Bug::divergent_barrier, through_shared_memory, "pretend"),
    with_bug("right", Bug::none, through_shared_memory, "pretend"),
    with_bug("skips_third_call", Bug::skips_third_call, through_shared_memory, "pretend"),
    register_device_kind(
        "absent", {[]() -> std::vector<DeviceInfo> { throw Unavailable("no driver for it"); }}),
    with_bug("right", Bug::none, through_shared_memory, "absent"),
};

}  // namespace
}  // namespace pixbench::cuda
