#include "harness/engines/gate/pair.h"

#include <algorithm>
#include <array>
#include <limits>
#include <random>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/stopwatch.h"
#include "harness/engines/gate/rounds.h"
#include "harness/measure/cache_check.h"
#include "harness/platform/clock.h"
#include "harness/platform/host.h"
#include "harness/protocol/client.h"

namespace pixbench {
namespace {

constexpr double greatest_clock_ratio = 1.01;

/// Picks consecutive CPUs of the affinity mask, starting at a random one for each pair.
std::vector<int> pick_cpus(int count, std::mt19937_64& random) {
  std::vector<int> cpus = allowed_cpus();
  std::rotate(cpus.begin(), cpus.begin() + static_cast<std::ptrdiff_t>(random() % cpus.size()),
              cpus.end());
  cpus.resize(std::min<std::size_t>(cpus.size(), count));
  return cpus;
}

VariantRunner runner_for(const Side& side, const RunConfig& config, CaseBuffers& buffers,
                         const std::vector<int>& cpus) {
  if (!config.outcome.ok()) return {nullptr, "", side.the_case, config, buffers};
  std::unique_ptr<WorkerProcess> process = side.workers->process_for(*side.variant);
  // A device's driver has threads of its own, so it gets all the CPUs.
  if (config.execution.device() == nullptr) process->confine_to(cpus);
  return {std::move(process), side.variant->name, side.the_case, config, buffers};
}

/// A bug that depends on what a kernel kept from earlier calls shows only in later ones. Returns
/// the best time.
std::optional<double> take_checked_calls(VariantRunner& runner) {
  const bool is_slow = runner.quickest_call_s() > longest_warmed_call_s;
  const std::optional<Measurement> measured =
      runner.sample({.count = is_slow ? 3 : 6, .warm_up = !is_slow});
  return measured ? std::optional(measured->best_s()) : std::nullopt;
}

bool is_counted(const Side& side) {
  const OnDevice* device = side.config.execution.device();
  return device != nullptr && device->counts_traffic;
}

std::string clock_trouble(const std::optional<DeviceState>& base,
                          const std::optional<DeviceState>& candidate) {
  if (!base || !candidate) return "";
  for (const auto& [name, clock] :
       {std::pair("core", &DeviceState::core_mhz), {"memory", &DeviceState::memory_mhz}}) {
    const int older = ((*base).*clock).value_or(0);
    const int newer = ((*candidate).*clock).value_or(0);
    if (older > 0 && newer > 0 &&
        std::max(older, newer) > greatest_clock_ratio * std::min(older, newer))
      return fmt::format("the GPU's {} clock was {} for the candidate than for the base", name,
                         newer < older ? "lower" : "higher");
  }
  std::vector<std::string> causes = base->throttling;
  add_new(causes, candidate->throttling);
  return causes.empty() ? "" : fmt::format("the GPU was throttled ({})", fmt::join(causes, ", "));
}

/// Times two runners that have started well.
class PairTimer {
 public:
  PairTimer(const RunnerPair& runners, std::mt19937_64& random, PairResult& result)
      : runners_(runners), random_(random), result_(result) {}

  void time_on_own_input(double setup_s) {
    const bool both_switch = base().config().checks_calls && candidate().config().checks_calls;
    result_.method = both_switch ? TimingMethod::switched_inputs : TimingMethod::repeated_input;
    for (VariantRunner* runner : runners_) {
      if (runner->quickest_call_s() <= longest_warmed_call_s)
        runner->sample({.warm_up = false, .method = result_.method});
    }
    Pace pace = pace_for(std::max(base().quickest_call_s(), candidate().quickest_call_s()), setup_s,
                         clock_is_simulated() ? 0 : base().untimed_s());
    pace.block.method = result_.method;
    keep(time_rounds(runners_, pace, random_));
    if (!result_.times || both_switch || !candidate().config().checks_calls) return;

    // A kernel that remembers its last input is right in these calls too, but no longer quick.
    if (const std::optional<double> switched_s = take_checked_calls(candidate()))
      note(seen_input_anomaly(result_.times->ratio * result_.times->base_s, *switched_s));
  }

  void time_on_unseen_inputs(const UnseenInputs& inputs, const std::vector<int>& cpus) {
    result_.method = TimingMethod::unseen_inputs;
    // These calls warm both sides up.
    for (VariantRunner* runner : runners_) runner->sample({.count = 2, .warm_up = false});

    // On another CPU, the driver would pull the images out of the kernel's cache.
    const PinnedToCpus pinned(cpus);
    const auto count = static_cast<int>(inputs.size());
    const SampleBlock block{.warm_up = false, .checked = true, .method = result_.method};
    const auto load = [&](int index) {
      inputs.load(index);
      const bool reads_inputs_once =
          base().config().execution.device() != nullptr &&
          !(base().config().checks_calls && candidate().config().checks_calls);
      for (VariantRunner* runner : runners_) {
        if (reads_inputs_once) runner->bind_again();
      }
    };
    keep(time_rounds(runners_, {count, block}, random_, load));

    double seen_s = std::numeric_limits<double>::infinity();
    for (const int index : {count - 1, count - 2, 0}) {
      if (!result_.times) break;
      load(index);
      if (const auto again = candidate().sample(block)) seen_s = std::min(seen_s, again->best_s());
    }
    if (result_.times) note(seen_input_anomaly(seen_s, result_.times->candidate_s));
    inputs.unload();
  }

 private:
  [[nodiscard]] VariantRunner& base() const { return *runners_[0]; }
  [[nodiscard]] VariantRunner& candidate() const { return *runners_[1]; }

  void keep(const std::optional<Rounds>& rounds) {
    if (!rounds) return;
    result_.times = rounds->times;
    // Elsewhere the two sides may spend their untimed time differently for good reasons.
    if (std::holds_alternative<OnThreads>(candidate().config().execution.place) &&
        base().config().arrangement == candidate().config().arrangement && !clock_is_simulated())
      note(untimed_work_anomaly(*rounds, base().config().checks_calls));
  }

  void note(const std::string& anomaly) {
    if (!anomaly.empty()) result_.anomaly = anomaly;
  }

  RunnerPair runners_;
  std::mt19937_64& random_;
  PairResult& result_;
};

}  // namespace

PairPlacement place_pair(const Side& base, const Side& candidate, CaseBuffers& buffers,
                         std::mt19937_64& random) {
  if (buffers.in_driver().has_expected()) buffers.in_driver().workload()->move_to_fresh_pages();
  return {
      pick_cpus(std::max(base.config.execution.cpus(), candidate.config.execution.cpus()), random),
      static_cast<int>(random() % 256 * 16), random() % 2};
}

PairResult run_worker_pair(const Side& base, const Side& candidate, CaseBuffers& buffers,
                           const UnseenInputSource& unseen, bool is_first,
                           std::mt19937_64& random) {
  const Stopwatch setup;
  const PairPlacement placement = place_pair(base, candidate, buffers, random);
  const std::vector<int>& cpus = placement.cpus;

  std::array configs{base.config, candidate.config};
  for (RunConfig& config : configs) {
    config.heap_offset = placement.heap_offset;
    if (unseen) config.buffer_owner = BufferOwner::driver;
  }
  // The base is trusted, and an audit in every pair would cost time.
  configs[0].audits_clock = false;
  VariantRunner old_side = runner_for(base, configs[0], buffers, cpus);
  VariantRunner new_side = runner_for(candidate, configs[1], buffers, cpus);
  const std::array sides{&old_side, &new_side};
  const std::array in_order{sides[placement.first], sides[1 - placement.first]};
  for (VariantRunner* side : in_order) side->start();

  PairResult pair;
  PairTimer timer(sides, random, pair);
  if (is_counted(candidate)) {
    if (old_side.traffic() && new_side.traffic())
      pair.counts = {old_side.traffic()->total, new_side.traffic()->total};
  } else if (!old_side.outcome().ok() || !new_side.outcome().ok()) {
    take_checked_calls(new_side);
  } else if (!unseen) {
    timer.time_on_own_input(setup.seconds());
  } else if (const UnseenInputs& inputs = unseen(); inputs.outcome().ok()) {
    timer.time_on_unseen_inputs(inputs, cpus);
  } else {
    return {.base = inputs.outcome(), .candidate = inputs.outcome(), .unchecked = true};
  }
  // If the base failed during the rounds, the candidate may have had too few calls to show a fault.
  if (!old_side.outcome().ok() && old_side.samples_taken() > 0) take_checked_calls(new_side);
  for (VariantRunner* side : in_order) side->finish();
  if (is_first && !is_counted(candidate)) {
    refuse_cached_outputs(new_side, [&](const RunConfig& config) {
      return runner_for(candidate, config, buffers, cpus);
    });
  }

  pair.base = old_side.outcome();
  pair.candidate = new_side.outcome();
  pair.clock = new_side.clock();
  pair.clock_trouble = clock_trouble(old_side.device_state(), new_side.device_state());
  pair.unchecked = !buffers.in_driver().reference_outcome().ok();
  pair.batched = new_side.call_check() == CallCheck::batch;
  if (pair.times && old_side.clock() != new_side.clock())
    pair.candidate = {Status::wrong,
                      "its clock is " + new_side.clock() + ", and the base's " + old_side.clock()};
  if (!pair.base.ok() || !pair.candidate.ok()) pair.times.reset();
  return pair;
}

void settle_knob_trials(Side& base, Side& candidate) {
  KnobValues choices;
  for (Side* side : {&base, &candidate}) {
    if (!side->config.outcome.ok() || side->variant->knobs.empty()) continue;
    Execution& execution = side->config.execution;
    if (base.variant != nullptr && base.variant->name == side->variant->name)
      execution.trial_choices = choices;
    choices = execution.trial_choices =
        run_knob_trials(*side->workers->process_for(*side->variant), side->the_case,
                        side->variant->name, execution);
  }
}

Outcome check_alone(const Side& side, CaseBuffers& buffers) {
  VariantRunner runner = runner_for(side, side.config, buffers, allowed_cpus());
  runner.start();
  if (!is_counted(side)) take_checked_calls(runner);
  runner.finish();
  return runner.outcome();
}

}  // namespace pixbench
