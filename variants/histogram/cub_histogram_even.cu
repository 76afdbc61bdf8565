#include <algorithm>
#include <climits>

#include <cub/device/device_histogram.cuh>

#include <pixbench/cuda.h>

#include "variants/histogram/peer_screen.h"

namespace pixbench::cuda {
namespace {

/// If `scratch` is null, this only sets `scratch_bytes` to the size that CUB needs.
template <class T>
void count_plane(void* scratch, std::size_t& scratch_bytes, const ConstView& input,
                 std::int64_t plane, unsigned* counts, const HistogramParams& params,
                 cudaStream_t stream) {
  using Level = std::conditional_t<std::is_integral_v<T>, int, float>;
  // CUB is quicker on one long row than on many.
  const bool dense = input.row_stride == input.width;
  const auto width = static_cast<int>(dense ? input.width * input.height : input.width);
  const auto rows = static_cast<int>(dense ? 1 : input.height);
  check(cub::DeviceHistogram::HistogramEven(scratch, scratch_bytes, input.row<T>(0, plane), counts,
                                            params.bins + 1, static_cast<Level>(params.min),
                                            static_cast<Level>(params.max), width, rows,
                                            (dense ? width : input.row_stride) * sizeof(T), stream),
        "calling CUB");
}

Prepared prepare(const Shapes& shapes, const HistogramParams& params, Context& /*context*/) {
  const auto exact = [&](double bound) {
    return is_floating(shapes.type) ? static_cast<float>(bound) == bound : std::abs(bound) < 1e9;
  };
  if (!exact(params.min) || !exact(params.max))
    return Decline{"CUB's levels cannot hold this range"};
  return with_sample_type(shapes.type, [&]<class T>(T) -> Kernel {
    // The scratch size depends on the stride, which is not known yet. The first run, which is never
    // timed, allocates it.
    return [params, scratch = std::shared_ptr<char>(), capacity = std::size_t{0}](
               Inputs inputs, Outputs outputs, Context& context) mutable {
      std::size_t bytes = 0;
      count_plane<T>(nullptr, bytes, inputs[0], 0, nullptr, params, stream_of(context));
      if (bytes > capacity) scratch = allocate<char>(static_cast<std::int64_t>(capacity = bytes));
      for (std::int64_t plane = 0; plane < inputs[0].planes; ++plane) {
        count_plane<T>(scratch.get(), bytes, inputs[0], plane, outputs[0].row<unsigned>(0, plane),
                       params, stream_of(context));
      }
    };
  });
}

std::optional<Decline> screen(Inputs inputs, Outputs /*outputs*/, const HistogramParams& params) {
  if (inputs[0].plane_stride * pixel_bytes(inputs[0].type) > INT_MAX)
    return Decline{"a plane spans more than 2^31 bytes, past the 32-bit offsets used here"};
  const auto low = static_cast<float>(params.min);
  const float scale = static_cast<float>(params.bins) / (static_cast<float>(params.max) - low);
  return screen_for_peer("CUB", inputs[0], params, UINT_MAX, [&]<class T>(T value) -> std::int64_t {
    return std::is_integral_v<T> ? bin_within_range(value, params)
                                 : static_cast<int>((value - low) * scale);
  });
}

const Registration library = register_library("cub", std::to_string(CUB_MAJOR_VERSION) + "." +
                                                         std::to_string(CUB_MINOR_VERSION) + "." +
                                                         std::to_string(CUB_SUBMINOR_VERSION));

const Registration registration = pixbench::register_variant(
    histogram_suite(),
    {.name = "cub/histogram_even",
     .idea = "cub::DeviceHistogram, on the images for which it computes the same counts.",
     .role = Role::peer,
     .device = PIXBENCH_CUDA_DEVICE,
     .prepare = prepare,
     .screen = screen});

}  // namespace
}  // namespace pixbench::cuda
