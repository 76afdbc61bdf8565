#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <pixbench/suite.h>
#include <pixbench/variant.h>

#include "harness/model/run.h"

namespace pixbench {

inline constexpr std::array<std::string_view, 5> role_names{"reference", "oracle", "tuned", "peer",
                                                            "baseline"};

inline constexpr std::array<std::string_view, 3> reference_kind_names{"implementation", "generator",
                                                                      "none"};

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
  /// This machine's devices of the kind that `device` names.
  std::vector<DeviceInfo> devices;
  /// This is false for an emulated variant, which is never timed.
  bool timed = true;
  /// Why it cannot run on this machine, or empty.
  std::string unavailable;
  /// Whether it runs as a job of ranks.
  bool distributed = false;
  /// Whether its worker checks each timed call. This follows from the worker's abilities.
  bool checks_calls = false;
  std::vector<Knob> knobs;
  /// Whether its first call may import or compile code.
  bool starts_lazily = false;
  /// The clock of its device.
  std::string device_clock = "events";

  [[nodiscard]] std::string algorithm() const { return name.substr(0, name.find('/')); }
  [[nodiscard]] bool has_type(PixelType type) const {
    return types.empty() || std::find(types.begin(), types.end(), type) != types.end();
  }
  /// Returns true if both have the same kind of execution, so that their times can be compared.
  [[nodiscard]] bool runs_like(const VariantInfo& other) const {
    return device == other.device && distributed == other.distributed;
  }

  /// Returns the entries of `isas` that this machine can run, best first.
  [[nodiscard]] std::vector<std::string> runnable_isas() const;
};

/// The algorithms and variants of one worker, or of several together.
struct Catalog {
  std::vector<SuiteInfo> algorithms;
  std::vector<VariantInfo> variants;

  /// Returns null if no suite has that name.
  [[nodiscard]] const SuiteInfo* find_suite(const std::string& name) const;

  [[nodiscard]] bool lacks_reference(const std::string& algorithm) const {
    const SuiteInfo* suite = find_suite(algorithm);
    return suite != nullptr && suite->reference_kind == ReferenceKind::none;
  }

  /// Without a reference, a variant's own first output stands in for it, which still shows skipped
  /// work and unwritten pixels. This returns the variant's name then, and otherwise nothing.
  [[nodiscard]] std::string stand_in_for(const VariantInfo& variant) const {
    return lacks_reference(variant.algorithm()) ? variant.name : "";
  }
};

}  // namespace pixbench
