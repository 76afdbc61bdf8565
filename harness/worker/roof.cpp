#include "harness/worker/roof.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <set>

#include "harness/base/stopwatch.h"
#include "harness/check/guarded_image.h"
#include "harness/platform/host.h"
#include "harness/worker/floor.h"
#include "harness/worker/limit_loops.h"

namespace pixbench {
namespace {

constexpr std::int64_t mebibyte = 1 << 20;

template <class Work>
double best_seconds(int attempts, Work work) {
  double best = std::numeric_limits<double>::infinity();
  for (int attempt = 0; attempt < attempts; ++attempt) {
    const Stopwatch watch;
    work();
    best = std::min(best, watch.seconds());
  }
  return best;
}

double peak_gigaflops(Context& context) {
  constexpr std::int64_t rounds_per_thread = 1'000'000;
  MultiplyAdd* const multiply_add = best_limit_loops().multiply_add;
  std::atomic<double> per_thread = 0;
  const double seconds = best_seconds(20, [&] {
    context.parallel_for(context.threads(),
                         [&](std::int64_t, int) { per_thread = multiply_add(rounds_per_thread); });
  });
  return per_thread * context.threads() / seconds / 1e9;
}

/// Sums the last-level caches of the allowed CPUs. A server has one for each group of cores.
std::int64_t all_last_level_caches_bytes() {
  std::set<std::string> groups;
  for (const int cpu : allowed_cpus())
    groups.insert(first_line_of("/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                                "/cache/index3/shared_cpu_list"));
  return std::ssize(groups) * last_level_cache_bytes();
}

double memory_gigabytes_per_s(Context& context) {
  const std::int64_t each_bytes =
      std::min(std::clamp(3 * all_last_level_caches_bytes(), 64 * mebibyte, 4096 * mebibyte),
               available_memory_bytes() / 4);
  const Shape shape{PixelType::u8, mebibyte, std::max<std::int64_t>(1, each_bytes / mebibyte)};
  const GuardedImage from(place(shape, {}, Anchor::start));
  const GuardedImage to(place(shape, {}, Anchor::start));
  // All threads fill the buffer, so that its pages spread over the NUMA nodes.
  context.parallel_for(shape.height, [&](std::int64_t y, int) {
    std::fill_n(from.view().raw_row(y), shape.width, std::byte{0x5b});
  });
  const std::vector<ConstView> inputs{from.view()};
  const std::vector<View> outputs{to.view()};
  double least = std::numeric_limits<double>::infinity();
  for (const Kernel& kernel : cpu_floor_kernels({shape.type, {shape}, {shape}}, context.threads()))
    least = std::min(least, best_seconds(2, [&] { kernel(inputs, outputs, context); }));
  return 2 * static_cast<double>(shape.bytes()) / least / 1e9;
}

}  // namespace

Roof cpu_roof(Context& context) {
  return {.threads = context.threads(),
          .gigaflops = peak_gigaflops(context),
          .gigabytes_per_s = memory_gigabytes_per_s(context)};
}

}  // namespace pixbench
