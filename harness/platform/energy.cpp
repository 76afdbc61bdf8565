#include "harness/platform/energy.h"

#include <cstdlib>
#include <fstream>

#include "harness/platform/host.h"

namespace pixbench {
namespace {

std::optional<double> microjoules_in(const std::filesystem::path& file) {
  double value = 0;
  return std::ifstream(file) >> value ? std::optional(value) : std::nullopt;
}

}  // namespace

EnergyMeter::EnergyMeter() {
  const char* named = std::getenv("PIXBENCH_POWERCAP");
  std::error_code absent;
  for (const std::filesystem::path& zone : std::filesystem::directory_iterator(
           named != nullptr ? named : "/sys/class/powercap", absent)) {
    // The other zones are parts of a package, or the same package through another interface.
    if (!zone.filename().string().starts_with("intel-rapl:") ||
        !first_line_of(zone / "name").starts_with("package"))
      continue;
    counters_.push_back({zone / "energy_uj",
                         microjoules_in(zone / "max_energy_range_uj").value_or(0),
                         microjoules_in(zone / "energy_uj").value_or(0)});
  }
}

std::optional<double> EnergyMeter::take_joules() {
  double used_uj = 0;
  for (Counter& counter : counters_) {
    const std::optional<double> now_uj = microjoules_in(counter.file);
    if (!now_uj) return std::nullopt;
    used_uj += *now_uj - counter.last_uj + (*now_uj < counter.last_uj ? counter.range_uj : 0);
    counter.last_uj = *now_uj;
  }
  // Some virtual machines have counters that never move.
  return used_uj > 0 ? std::optional(used_uj / 1e6) : std::nullopt;
}

}  // namespace pixbench
