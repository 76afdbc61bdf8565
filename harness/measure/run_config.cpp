#include "harness/measure/run_config.h"

#include <algorithm>

#include <fmt/format.h>

#include "datasets/limits.h"
#include "harness/cases/knobs.h"
#include "harness/platform/host.h"
#include "harness/platform/instruction_sets.h"

namespace pixbench {
namespace {

// These limit the work of a reference variant on one case. When timed, it may take a few seconds. A
// check runs it on hundreds of cases, so that limit is lower.
constexpr double timed_reference_steps = 5e8;
constexpr double checked_reference_steps = 2e7;

Outcome refusal(const VariantInfo& variant, const Case& the_case, Purpose purpose) {
  if (!variant.has_type(the_case.shape.type)) {
    return Outcome::decline(fmt::format("has no {} form", type_name(the_case.shape.type)));
  }
  if (is_timed(purpose) && !variant.timed)
    return Outcome::decline("an emulated variant is never timed");
  try {
    require_within_limits(the_case.shape, the_case.ranks.value_or(1));
  } catch (const InputError& error) {
    return Outcome::skip(error.what());
  }
  if (!variant.unavailable.empty()) return Outcome::skip(variant.unavailable);
  if (Outcome refused = refuse_knob_values(variant.knobs, the_case.knobs); !refused.ok())
    return refused;
  if (!variant.device.empty() && the_case.device.value_or(0) >= std::ssize(variant.devices)) {
    return Outcome::skip(fmt::format("there is no device {}: the last is {}",
                                     the_case.device.value_or(0), std::ssize(variant.devices) - 1));
  }
  const double budget =
      purpose == Purpose::checking ? checked_reference_steps : timed_reference_steps;
  if (variant.role == Role::reference && purpose != Purpose::applying &&
      the_case.reference_steps() > budget) {
    return Outcome::decline("over the reference's work budget");
  }
  if (variant.isas.empty()) return {};
  if (!the_case.isa) {
    return variant.runnable_isas().empty()
               ? Outcome::skip("this CPU has none of its instruction sets")
               : Outcome{};
  }
  if (std::find(variant.isas.begin(), variant.isas.end(), *the_case.isa) == variant.isas.end()) {
    return Outcome::decline("not compiled for " + *the_case.isa);
  }
  return host_has_isa(*the_case.isa) ? Outcome{}
                                     : Outcome::skip("this CPU has no " + *the_case.isa);
}

}  // namespace

RunConfig configure_run(const VariantInfo& variant, const Case& the_case,
                        const Selection& selection, Purpose purpose) {
  RunConfig config{
      .outcome = refusal(variant, the_case, purpose),
      .arrangement = variant.interleaved ? Arrangement::interleaved : Arrangement::planar,
      .cache = selection.cache_for(variant),
      .checks_calls = variant.checks_calls,
      .method = variant.checks_calls && is_timed(purpose) ? TimingMethod::switched_inputs
                                                          : TimingMethod::repeated_input,
      .audits_clock = !variant.checks_calls && variant.device.empty(),
      .repeats_first_call = variant.starts_lazily && is_timed(purpose)};
  Execution& execution = config.execution;
  if (!variant.device.empty()) {
    execution.place =
        OnDevice{variant.device, the_case.device.value_or(0), purpose == Purpose::counting};
    config.floor = execution;
    execution.knobs = knobs_for(variant, the_case, execution, selection.tunings);
    return config;
  }

  static const int usable = usable_threads();
  const int threads = the_case.threads == all_threads
                          ? std::max(1, usable / the_case.ranks.value_or(1))
                          : the_case.threads;
  if (config.outcome.ok() && variant.parallel) execution.threads = threads;
  if (config.outcome.ok() && !variant.isas.empty())
    execution.isa = the_case.isa ? *the_case.isa : variant.runnable_isas().front();
  execution.knobs = knobs_for(variant, the_case, execution, selection.tunings);
  if (!the_case.ranks) {
    config.floor = Execution{.threads = threads};
    return config;
  }

  execution.place = OnRanks{*the_case.ranks, the_case.threads, the_case.launcher};
  // Ranks make their own rows of a dataset, but only the driver can decode an image file.
  if (!the_case.image) config.buffer_owner = BufferOwner::worker;
  config.runs_alone =
      !the_case.launcher.empty() || the_case.plan.bytes() > available_memory_bytes() / 8;
  config.restarts_slowly = true;
  return config;
}

}  // namespace pixbench
