#include "harness/backends/cuda/gpu_clocks.h"

#include <dlfcn.h>

#include <array>

namespace pixbench::cuda {
namespace {

void* management_library() {
  static void* const library = []() -> void* {
    void* loaded = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    void* start = loaded == nullptr ? nullptr : dlsym(loaded, "nvmlInit_v2");
    return start != nullptr && reinterpret_cast<int (*)()>(start)() == 0 ? loaded : nullptr;
  }();
  return library;
}

/// False if the library or the function is missing, or the call fails.
template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  void* function = management_library() == nullptr ? nullptr : dlsym(management_library(), name);
  return function != nullptr &&
         reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

constexpr int multiprocessor_clock = 1;
constexpr int memory_clock = 2;

// The bits for an idle GPU and for clocks that the user set do not count as throttling.
constexpr std::array<std::pair<unsigned long long, const char*>, 5> throttle_bits{
    {{0x04, "power cap"},
     {0x08, "hardware slowdown"},
     {0x20, "software thermal"},
     {0x40, "hardware thermal"},
     {0x80, "power brake"}}};

}  // namespace

std::string gpu_driver_version() {
  std::array<char, 96> text{};
  return call("nvmlSystemGetDriverVersion", text.data(), unsigned{text.size()}) ? text.data()
                                                                                : "unknown";
}

DeviceState gpu_clocks(const char* bus_id) {
  DeviceState state;
  void* gpu = nullptr;
  if (!call("nvmlDeviceGetHandleByPciBusId_v2", bus_id, &gpu)) return state;
  unsigned megahertz = 0;
  if (call("nvmlDeviceGetClockInfo", gpu, multiprocessor_clock, &megahertz))
    state.core_mhz = megahertz;
  if (call("nvmlDeviceGetClockInfo", gpu, memory_clock, &megahertz)) state.memory_mhz = megahertz;
  unsigned long long reasons = 0;
  call("nvmlDeviceGetCurrentClocksThrottleReasons", gpu, &reasons);
  for (const auto& [bit, name] : throttle_bits) {
    if ((reasons & bit) != 0) state.throttling.emplace_back(name);
  }
  return state;
}

}  // namespace pixbench::cuda
