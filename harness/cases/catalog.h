#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <pixbench/suite.h>
#include <pixbench/variant.h>

#include "reports/results.h"

namespace pixbench {

inline constexpr std::array<std::string_view, 5> role_names{"reference", "oracle", "tuned", "peer",
                                                            "baseline"};

struct VariantInfo {
  std::string name;
  std::string idea;
  Role role = Role::tuned;
  std::vector<PixelType> types;
  std::vector<std::string> isas;
  bool parallel = true;
  /// The kind of device that it runs on, or empty for the host's CPU.
  std::string device;
  bool interleaved = false;
  /// Those of that kind on this machine.
  std::vector<DeviceInfo> devices;
  /// False under an emulator.
  bool timed = true;
  /// Why it cannot run on this machine, or empty.
  std::string unavailable;
  /// Whether it runs as a job of ranks.
  bool distributed = false;

  [[nodiscard]] std::string algorithm() const { return name.substr(0, name.find('/')); }
  [[nodiscard]] bool has_type(PixelType type) const {
    return types.empty() || std::find(types.begin(), types.end(), type) != types.end();
  }
  /// Those of `isas` that this machine can run, best first.
  [[nodiscard]] std::vector<std::string> runnable_isas() const;
};

/// What one worker holds, or several together.
struct Catalog {
  std::vector<SuiteInfo> algorithms;
  std::vector<VariantInfo> variants;

  /// Null if there is none of that name.
  [[nodiscard]] const SuiteInfo* find_suite(const std::string& name) const;
};

}  // namespace pixbench
