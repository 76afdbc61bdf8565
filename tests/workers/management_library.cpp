// Stands in for NVIDIA's management library. CORE_MHZ and THROTTLE_BITS say what it reports.

#include <cstdlib>

namespace {

unsigned long setting(const char* name) {
  const char* text = std::getenv(name);
  return text == nullptr ? 0 : std::strtoul(text, nullptr, 0);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

int nvmlInit_v2() { return 0; }

int nvmlDeviceGetHandleByPciBusId_v2(const char* /*bus_id*/, void** /*gpu*/) { return 0; }

int nvmlDeviceGetClockInfo(void* /*gpu*/, int clock, unsigned* megahertz) {
  *megahertz = clock == 1 ? setting("CORE_MHZ") : 2619;
  return 0;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void* /*gpu*/, unsigned long long* reasons) {
  *reasons = setting("THROTTLE_BITS");
  return 0;
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)
