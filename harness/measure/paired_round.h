#pragma once

#include <array>
#include <optional>

#include "harness/measure/variant_runner.h"

namespace pixbench {

/// Takes one sample block from each of two runners, starting with `runners[first]`. Returns each
/// one's best time, or nothing if either failed. The order can bias the times, so callers let each
/// runner go first equally often.
inline std::optional<std::array<double, 2>> paired_round(
    const std::array<VariantRunner*, 2>& runners, std::size_t first, SampleBlock block) {
  // The checks between calls affect the times a little, so both runners get the same.
  block.switching = switching_for(runners[0]->plan(), runners[0]->quickest_call_s(),
                                  runners[1]->quickest_call_s());
  std::array<double, 2> best_s{};
  for (const std::size_t side : {first, 1 - first}) {
    const std::optional<Measurement> measured = runners[side]->sample(block);
    if (!measured) return std::nullopt;
    best_s[side] = measured->best_s();
  }
  return best_s;
}

}  // namespace pixbench
