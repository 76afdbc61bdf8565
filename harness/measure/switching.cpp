#include "harness/measure/switching.h"

#include <algorithm>
#include <random>

namespace pixbench {
namespace {

// Below this, reading the clock around each call would add several percent.
constexpr double shortest_separate_call_s = 1e-6;
// Poisoning and comparing a byte of output takes about a tenth of this.
constexpr double fully_checked_s_per_byte = 6e-9;
constexpr double call_s_per_place = 2e-6;
constexpr double fewest_places = 4;
constexpr double most_places = 256;

}  // namespace

Switching switching_for(const Plan& plan, double call_s, double other_call_s) {
  const double shorter_s = std::min(call_s, other_call_s);
  Switching switching{.seed = std::random_device()(),
                      .places = static_cast<int>(
                          std::clamp(shorter_s / call_s_per_place, fewest_places, most_places))};
  if (std::max(call_s, other_call_s) < shortest_separate_call_s) {
    switching.check = CallCheck::batch;
  } else if (shorter_s > fully_checked_s_per_byte * static_cast<double>(output_bytes(plan))) {
    switching.check = CallCheck::full;
  }
  return switching;
}

}  // namespace pixbench
