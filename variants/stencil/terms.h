#pragma once

#include <map>

#include "suites/stencil.h"

namespace pixbench {

/// Taps of one weight are added first, and share one multiplication.
inline std::map<float, std::vector<Stencil::Tap>> taps_by_weight(const Stencil& stencil) {
  std::map<float, std::vector<Stencil::Tap>> terms;
  for (const Stencil::Tap& tap : stencil.taps) terms[static_cast<float>(tap.weight)].push_back(tap);
  return terms;
}

}  // namespace pixbench
