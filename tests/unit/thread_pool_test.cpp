#include "harness/worker/thread_pool.h"

#include <stdexcept>

#include "harness/check/guarded_image.h"
#include "harness/worker/cpu_device.h"
#include "tests/support/property.h"

namespace pixbench::testing {
namespace {

TEST(ThreadPool, RunsEachIndexOnceAndNeverSharesAThreadNumber) {
  expect_property(40, [] {
    ThreadPool pool(static_cast<int>(any_from(1, 6)));
    for (int round = 0; round < 5; ++round) {
      std::vector<std::atomic<int>> runs(any_from(0, 200));
      std::vector<std::atomic<bool>> in_use(pool.threads());
      std::atomic<bool> shared = false;
      pool.parallel_for(std::ssize(runs), [&](std::int64_t index, int thread) {
        if (in_use.at(thread).exchange(true)) shared = true;
        pool.parallel_for(
            3, [&](std::int64_t, int inner) { runs[index] += inner == thread ? 1 : 100; });
        in_use[thread] = false;
      });
      RC_ASSERT(!shared.load());
      for (const auto& count : runs) RC_ASSERT(count.load() == 3);
    }
  });
}

TEST(ThreadPool, PassesOnAnExceptionAndStaysUsable) {
  ThreadPool pool(3);
  EXPECT_THROW(pool.parallel_for(50, [](std::int64_t, int) { throw std::range_error("task"); }),
               std::range_error);
  std::atomic<std::int64_t> sum = 0;
  pool.parallel_for(50, [&](std::int64_t index, int) { sum += index; });
  EXPECT_EQ(sum, 1225);
}

TEST(Floor, EveryWayWritesEveryOutputLineAndNothingElse) {
  const Shape in{PixelType::u8, 64, 101};
  const Shape out = in.as(PixelType::s16);
  CpuDevice device(3, "");
  for (const Kernel& kernel : device.floor_kernels({in.type, {in}, {out, out}})) {
    const GuardedImage input(place(in, {}, Anchor::start));
    const std::array images{GuardedImage(place(out, {}, Anchor::start)),
                            GuardedImage(place(out, {}, Anchor::start))};
    kernel(std::array<ConstView, 1>{input.view()}, std::array{images[0].view(), images[1].view()},
           device);
    for (const GuardedImage& image : images) {
      const auto* words = image.view().row<std::uint64_t>(0);
      EXPECT_EQ(std::count(words, words + out.bytes() / 8, 0), 0);
      EXPECT_EQ(image.damaged_markers(std::byte{0}).bytes, 0);
    }
  }
}

}  // namespace
}  // namespace pixbench::testing
