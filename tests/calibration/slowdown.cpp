#include "tests/calibration/slowdown.h"

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <string>
#include <utility>
#include <variant>

#include "harness/api/registry.h"

namespace pixbench::calibration {
namespace {

using Clock = std::chrono::steady_clock;

/// The added time follows each call's own time, so the ratio holds at any speed of the machine.
Kernel followed_by_spin(Kernel kernel, double share) {
  return [kernel = std::move(kernel), share](Inputs inputs, Outputs outputs, Context& context) {
    const Clock::time_point start = Clock::now();
    kernel(inputs, outputs, context);
    const auto slowed = (Clock::now() - start) * (1 + share);
    while (Clock::now() - start < slowed) {
    }
  };
}

void slow_down(Variant<ParamValues>& variant, double share) {
  variant.prepare = [prepare = variant.prepare, share](
                        const Shapes& shapes, const ParamValues& params, Context& context) {
    Prepared prepared = prepare(shapes, params, context);
    if (auto* kernel = std::get_if<Kernel>(&prepared))
      *kernel = followed_by_spin(std::move(*kernel), share);
    return prepared;
  };
}

}  // namespace

void apply_slowdowns() {
  const char* program = std::getenv("PIXBENCH_SLOWED_PROGRAM");
  const char* slowdowns = std::getenv("PIXBENCH_SLOWDOWNS");
  if (program == nullptr || slowdowns == nullptr ||
      !std::filesystem::equivalent(program, "/proc/self/exe"))
    return;
  // This is safe because the registry itself is not a constant object.
  auto& variants = const_cast<Registry&>(registry()).variants;
  std::istringstream lines(slowdowns);
  std::string name;
  for (double percent = 0; lines >> name >> percent;) slow_down(variants.at(name), percent / 100);
}

}  // namespace pixbench::calibration
