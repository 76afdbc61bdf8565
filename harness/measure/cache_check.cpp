#include "harness/measure/cache_check.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <vector>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/platform/clock.h"

namespace pixbench {
namespace {

constexpr double least_seen_share = 0.6;
// Reading the clock is a large part of a shorter call.
constexpr double shortest_compared_call_s = 2e-6;
// Waking a thread or filling the caches can explain a smaller difference between single calls.
constexpr double least_saving_s = 100e-6;
// Each process has only two calls on new inputs, and noise must not be able to slow them all.
constexpr int confirming_processes = 8;
// With these many calls, a cache of one or two inputs is almost sure to be hit.
constexpr int calls_per_process = 12;

bool shows_a_cache(double seen_s, double new_s) {
  return seen_s + least_saving_s < new_s && !seen_input_anomaly(seen_s, new_s).empty();
}

}  // namespace

void refuse_cached_outputs(VariantRunner& runner, const FreshRunner& fresh) {
  if (!runner.outcome().ok() || !runner.quickest_new_input_s() || clock_is_simulated() ||
      !shows_a_cache(runner.quickest_call_s(), *runner.quickest_new_input_s()))
    return;

  // The first calls of a process are cold, so from here on every call is the first of its block.
  RunConfig config = runner.config();
  if (config.execution.job() == nullptr) config.execution.threads = 1;
  config.execution.trial_choices = runner.knobs();
  std::vector<double> seen_s;
  double new_s = std::numeric_limits<double>::infinity();
  for (int process = 0; process < confirming_processes; ++process) {
    VariantRunner probe = fresh(config);
    probe.start();
    // A kernel may finish its set-up in its first few calls.
    probe.sample({.count = 2, .warm_up = false, .method = TimingMethod::repeated_input});
    double& best_s = seen_s.emplace_back(std::numeric_limits<double>::infinity());
    for (int call = 0; call < calls_per_process; ++call) {
      const std::optional<Measurement> measured = probe.sample({.warm_up = false});
      if (!measured) return probe.outcome().failed() ? runner.refuse(probe.outcome()) : void();
      best_s = std::min(best_s, measured->best_s());
    }
    new_s = std::min(new_s, probe.quickest_new_input_s().value_or(new_s));
    std::sort(seen_s.begin(), seen_s.end());
    if (!shows_a_cache(seen_s[seen_s.size() / 2], new_s)) return;
  }
  runner.refuse({Status::wrong, fmt::format("in {} fresh processes, {}", confirming_processes,
                                            seen_input_anomaly(seen_s[seen_s.size() / 2], new_s))});
}

std::string seen_input_anomaly(double seen_s, double other_s) {
  if (other_s < shortest_compared_call_s || seen_s >= least_seen_share * other_s) return {};
  return fmt::format(
      "a call took {} on an input that its process had seen before, and {} on another",
      time_text(seen_s), time_text(other_s));
}

}  // namespace pixbench
