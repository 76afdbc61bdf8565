#include "tests/support/fake_clock.h"

#include <atomic>
#include <chrono>
#include <cmath>
#include <ctime>

namespace {

std::atomic<bool> is_fake = false;
std::atomic<std::int64_t> fake_ns = 0;

}  // namespace

// A definition in the executable takes the place of the one in the shared standard library.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  if (is_fake) return time_point(nanoseconds(++fake_ns));
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time_point(seconds(time.tv_sec) + nanoseconds(time.tv_nsec));
}

namespace pixbench::testing {

void start_fake_clock() {
  if (is_fake) return;
  fake_ns = std::chrono::steady_clock::now().time_since_epoch().count();
  is_fake = true;
}

Kernel lasting(std::vector<double> calls_s, Kernel kernel) {
  start_fake_clock();
  return [calls_s = std::move(calls_s), kernel = std::move(kernel), call = std::size_t{0}](
             Inputs inputs, Outputs outputs, Context& context) mutable {
    kernel(inputs, outputs, context);
    fake_ns += std::llround(calls_s[call++ % calls_s.size()] * 1e9);
  };
}

}  // namespace pixbench::testing
