#include "harness/platform/clock.h"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>
#include <ctime>

#include <gnu/lib-names.h>

namespace pixbench {

std::int64_t monotonic_ns() {
  static const auto read_clock = reinterpret_cast<decltype(&clock_gettime)>(
      dlsym(dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD), "clock_gettime"));
  timespec time{};
  read_clock(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

bool clock_is_simulated() {
  static std::atomic<bool> was_set = false;
  const char* value = std::getenv(simulated_clock_variable);
  if (value != nullptr && *value != '\0') was_set = true;
  return was_set;
}

}  // namespace pixbench
