#include "harness/worker/preparation.h"

#include <algorithm>
#include <variant>

#include <fmt/format.h>

#include "harness/api/declined.h"
#include "harness/api/registry.h"
#include "harness/cases/knobs.h"
#include "harness/cases/parameters.h"
#include "harness/check/workload.h"
#include "harness/platform/instruction_sets.h"
#include "harness/worker/heap.h"
#include "harness/worker/planar_adapter.h"

namespace pixbench {
namespace {

// Up to this much work the naive reference is quick, and its simplicity makes it the safer check.
constexpr double most_naive_steps = 2e7;

}  // namespace

PlannedCase plan_in_registry(const std::string& algorithm, const Shape& shape,
                             const ParamValues& params) {
  const auto found = registry().suites.find(algorithm);
  if (found == registry().suites.end())
    throw InputError("this worker has no algorithm " + algorithm);
  PlannedCase planned{complete_params(found->second.info, shape.type, params)};
  planned.plan = found->second.plan(shape, planned.params);
  planned.shapes = shapes_of(shape.type, planned.plan);
  return planned;
}

Shapes shapes_of(PixelType type, const Plan& plan) {
  return {type, shapes_of(plan.inputs), shapes_of(plan.outputs)};
}

const Variant<ParamValues>& variant_to_prepare(const PrepareRequest& request, const Plan& plan) {
  if (request.subject == "expected") {
    const auto* oracle = registry().find(request.algorithm, Role::oracle);
    if (oracle != nullptr && plan.reference_steps > most_naive_steps) return *oracle;
    if (const auto* reference = registry().reference_of(request.algorithm)) return *reference;
    if (request.variant.empty()) throw Unavailable(request.algorithm + " has no reference");
  }
  const auto found = registry().variants.find(request.variant);
  if (found == registry().variants.end())
    throw InputError("this worker has no variant " + request.variant);
  return found->second;
}

std::string isa_to_prepare(const Variant<ParamValues>& variant, const std::string& asked) {
  if (!asked.empty() || variant.isas.empty()) return asked;
  const auto best = std::find_if(variant.isas.begin(), variant.isas.end(), host_has_isa);
  if (best == variant.isas.end()) throw Unavailable("this CPU has none of its instruction sets");
  return *best;
}

Outcome prepare_kernel(const Variant<ParamValues>& variant, const PlannedCase& planned,
                       const PrepareRequest& request, Device& device, Kernel& kernel) {
  if (!variant.unavailable.empty()) return Outcome::skip(variant.unavailable);
  if (Outcome refusal = refuse_knob_values(variant.knobs, request.knobs); !refusal.ok())
    return refusal;
  device.knobs() = KnobChoices(variant.knobs, request.knobs, request.trial_choices);
  device.set_plan(planned.plan);
  if (request.heap_offset) settle_heap(*request.heap_offset);
  Prepared prepared = variant.prepare(planned.shapes, planned.params, device);
  if (const auto* decline = std::get_if<Decline>(&prepared))
    return Outcome::decline(decline->reason);
  kernel = std::get<Kernel>(std::move(prepared));
  if (request.subject != "expected" || !variant.interleaved) return {};
  if (!variant.device.empty())
    return Outcome::skip("an interleaved variant on a device cannot be a reference");
  kernel = with_planar_views(std::move(kernel), planned.plan);
  return {};
}

Outcome outcome_of(const std::exception& error) {
  if (dynamic_cast<const Declined*>(&error) != nullptr) return Outcome::decline(error.what());
  if (dynamic_cast<const Unavailable*>(&error) != nullptr) return Outcome::skip(error.what());
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
    return Outcome::skip("it could not get the memory it needs");
  return {Status::crashed, fmt::format("it threw: {}", error.what())};
}

}  // namespace pixbench
