// The kernels as a plain Google Benchmark program: 8 kernels at 10 sizes, from 10 µs to 1 ms, each
// as `KERNEL_SIZE/test/plus_N`. In a candidate they compute N percent of their rows twice.

#include <cmath>
#include <cstring>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "tests/calibration/kernels.h"

namespace pixbench::calibration {
namespace {

constexpr int64_t height = 100;

template <int Steps>
void unrelated(benchmark::State& state) {
  unsigned value = 1;
  for ([[maybe_unused]] auto iteration : state) {
    for (int step = 0; step < Steps; ++step) value = (value * 29 + Steps) ^ (value >> 3);
    benchmark::DoNotOptimize(value);
  }
}

/// No gate runs this code. It only shifts the addresses of the kernels and of their heap data.
template <int... Index>
void register_unrelated(std::integer_sequence<int, Index...> /*indices*/) {
  (benchmark::RegisterBenchmark(("DISABLED_" + std::string(std::size_t{7} * Index, 'x')).c_str(),
                                unrelated<Index + 1>),
   ...);
}

template <RowKernel* Row>
void measure(benchmark::State& state, int64_t width, int extra_rows) {
  std::vector<Pixel> input(width * height);
  std::vector<Pixel> output(input.size());
  std::uint64_t noise = 1;
  for (std::size_t i = 0; i + sizeof noise <= input.size(); i += sizeof noise) {
    noise = (noise ^ noise >> 29) * 0xd1342543de82ef95 + 1;
    std::memcpy(&input[i], &noise, sizeof noise);
  }
  const ConstView image = ConstView::dense(input.data(), {PixelType::u8, width, height});
  Scratch scratch(width);
  for ([[maybe_unused]] auto iteration : state) {
    for (int64_t row = 0; row < height + extra_rows; ++row) {
      const int64_t y = row < height ? row : row - height * 6 / 10;
      Row(image, y, &output[y * width], scratch);
    }
    benchmark::ClobberMemory();
  }
}

template <RowKernel* Row>
void register_kernel(const char* name, int64_t largest_width) {
  for (int size = 0; size < 10; ++size) {
    const auto width =
        static_cast<int64_t>(static_cast<double>(largest_width) * std::pow(0.6, size));
    for (const int percent : {0, 3, 5, 10}) {
      benchmark::RegisterBenchmark(fmt::format("{}_{}/test/plus_{}", name, width, percent).c_str(),
                                   measure<Row>, width,
                                   PIXBENCH_UNRELATED_VARIANTS > 0 ? percent : 0);
    }
  }
}

void register_all() {
  register_unrelated(std::make_integer_sequence<int, PIXBENCH_UNRELATED_VARIANTS>());
  register_kernel<invert>("invert", 65536);
  register_kernel<blur>("blur", 30720);
  register_kernel<look_up>("look_up", 12800);
  register_kernel<middle_of_middles>("middle_of_middles", 19200);
  register_kernel<shear>("shear", 6144);
  register_kernel<tone_curve>("tone_curve", 12800);
  register_kernel<rise_length>("rise_length", 1792);
  register_kernel<count_in_row>("count_in_row", 7680);
}

const bool registered = (register_all(), true);

}  // namespace
}  // namespace pixbench::calibration

BENCHMARK_MAIN();
