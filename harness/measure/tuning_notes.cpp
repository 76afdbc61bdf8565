#include "harness/measure/tuning_notes.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cases/knobs.h"
#include "harness/platform/host.h"

namespace pixbench {
namespace {

const VariantInfo* tuned_variant(const Tuning& tuning, const std::vector<VariantInfo>& variants) {
  const auto found = std::find_if(variants.begin(), variants.end(), [&](const VariantInfo& each) {
    return each.name == tuning.variant;
  });
  return found == variants.end() ? nullptr : &*found;
}

}  // namespace

std::vector<std::string> ignored_tunings(const std::vector<Tuning>& tunings,
                                         const std::vector<VariantInfo>& variants,
                                         const std::vector<Case>& cases) {
  std::vector<std::string> notes;
  for (const Tuning& tuning : tunings) {
    const VariantInfo* variant = tuned_variant(tuning, variants);
    if (variant == nullptr || std::none_of(cases.begin(), cases.end(), [&](const Case& each) {
          return applies_to(*variant, each) && each.shape.type == tuning.type;
        })) {
      notes.push_back(fmt::format("{} is ignored: it is for {} on {}, which is not selected",
                                  tuning.path, tuning.variant, type_name(tuning.type)));
      continue;
    }
    for (const auto& [name, value] : tuning.knobs) {
      const Knob* knob = find_knob(variant->knobs, name);
      if (knob != nullptr && has_value(*knob, value)) continue;
      notes.push_back(fmt::format("{}={} in {} is ignored: {} has no such {}", name, value,
                                  tuning.path, tuning.variant, knob == nullptr ? "knob" : "value"));
    }
  }
  return notes;
}

std::string processor_of(const VariantInfo& variant, int device, const Machine& machine) {
  if (device < std::ssize(variant.devices)) return variant.devices[device].name;
  // A virtual machine may give one name to several generations of CPU.
  const Caches caches = host_caches();
  return fmt::format("{} with {} KiB of L2 and {}", machine.cpu, caches.second_level_bytes >> 10,
                     fmt::join(machine.isas, ", "));
}

std::vector<std::string> foreign_tunings(const std::vector<Tuning>& tunings,
                                         const std::vector<VariantInfo>& variants,
                                         const Machine& machine) {
  std::vector<std::string> warnings;
  for (const Tuning& tuning : tunings) {
    const VariantInfo* variant = tuned_variant(tuning, variants);
    if (variant == nullptr) continue;
    bool is_here = false;
    for (int device = 0; device == 0 || device < std::ssize(variant->devices); ++device)
      is_here = is_here || tuning.processor == processor_of(*variant, device, machine);
    if (!is_here)
      warnings.push_back(fmt::format(
          "{} was tuned on another kind of machine, so its knobs may be slow here: it is from "
          "'{}', and this is '{}'",
          tuning.path, tuning.processor, processor_of(*variant, 0, machine)));
  }
  return warnings;
}

}  // namespace pixbench
