#pragma once

#include <filesystem>
#include <optional>
#include <vector>

namespace pixbench {

/// Reads the energy that the CPU packages have used, from Linux's RAPL counters.
class EnergyMeter {
 public:
  /// The counters are in the folder that `PIXBENCH_POWERCAP` names, or in /sys/class/powercap.
  EnergyMeter();

  /// Returns the joules since the last call, or nothing if they cannot be read. A counter may wrap
  /// in a few minutes, so calls must be closer than that.
  std::optional<double> take_joules();

 private:
  struct Counter {
    std::filesystem::path file;
    double range_uj = 0;
    double last_uj = 0;
  };
  std::vector<Counter> counters_;
};

}  // namespace pixbench
