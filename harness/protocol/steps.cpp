#include "harness/protocol/steps.h"

#include <fmt/format.h>

#include "datasets/limits.h"
#include "harness/protocol/validation.h"
#include "harness/system/host.h"

namespace pixbench {
namespace {

// Some seconds for a timed run. A check runs the reference on hundreds of cases.
constexpr double timed_reference_steps = 5e8;
constexpr double checked_reference_steps = 2e7;

Request about(const char* op, const Case& the_case) {
  return {.op = op,
          .algorithm = the_case.algorithm,
          .shape = the_case.shape,
          .params = the_case.params};
}

Request preparation(const char* subject, const Case& the_case, const Entry& entry) {
  Request request = about("prepare", the_case);
  request.subject = subject;
  request.threads = entry.threads;
  request.isa = entry.isa;
  request.heap_offset = entry.heap_offset;
  request.device_index = entry.device.value_or(0);
  return request;
}

Outcome bind_images(Endpoint& worker, const std::vector<GuardedImage>& inputs,
                    const std::vector<GuardedImage>& outputs) {
  Request request{.op = "bind"};
  std::vector<int> files;
  for (const GuardedImage& image : inputs) {
    request.inputs.push_back(image.placement());
    files.push_back(image.file());
  }
  for (const GuardedImage& image : outputs) {
    request.outputs.push_back(image.placement());
    files.push_back(image.file());
  }
  return worker.ask(request, files).outcome;
}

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

Entry enter(const VariantInfo& variant, const Case& the_case, Purpose purpose) {
  static const int usable = usable_threads();
  Entry entry{refusal(variant, the_case, purpose)};
  entry.ranks = the_case.ranks;
  // An image file is the driver's to decode, so it holds that case as it holds any other.
  entry.makes_own_rows = the_case.ranks && !the_case.image;
  if (variant.interleaved) entry.arrangement = Arrangement::interleaved;
  if (!variant.device.empty()) entry.device = the_case.device.value_or(0);
  if (!entry.outcome.ok() || entry.device) return entry;
  if (variant.parallel)
    entry.threads = the_case.threads == all_threads
                        ? std::max(1, usable / the_case.ranks.value_or(1))
                        : the_case.threads;
  if (!variant.isas.empty())
    entry.isa = the_case.isa ? *the_case.isa : variant.runnable_isas().front();
  return entry;
}

Plan plan_case(Endpoint& worker, const Case& the_case) {
  const Reply reply = worker.ask(about("plan", the_case), {});
  if (reply.outcome.failed())
    throw std::runtime_error(
        fmt::format("the suite failed to plan {}: {}", the_case.label(), reply.outcome.reason));
  if (!reply.plan) throw InputError(reply.outcome.reason);
  require_sound(*reply.plan, the_case.ranks.value_or(1));
  return *reply.plan;
}

Outcome prepare_variant(Endpoint& worker, const Case& the_case, const std::string& variant,
                        const Entry& entry) {
  Request request = preparation("variant", the_case, entry);
  request.variant = variant;
  if (the_case.ranks) {
    request.ranks = the_case.ranks;
    request.launcher = the_case.launcher;
    request.threads = the_case.threads;
  }
  return worker.ask(request, {}).outcome;
}

Outcome prepare_floor(Endpoint& worker, const Case& the_case, const std::string& device,
                      const Entry& entry) {
  Request request = preparation("floor", the_case, entry);
  request.device = device;
  return worker.ask(request, {}).outcome;
}

Outcome bind_buffers(Endpoint& worker, const Workload& workload, Arrangement arrangement) {
  if (Outcome room = workload.has_room_for(arrangement); !room.ok()) return room;
  const Buffers* buffers = nullptr;
  try {
    buffers = &workload.buffers(arrangement);
  } catch (const std::system_error& error) {
    return no_room(error);
  }
  return bind_images(worker, buffers->inputs, buffers->outputs);
}

Outcome compute_expected(Endpoint& worker, const Case& the_case, const Workload& workload) {
  static const int usable = usable_threads();
  Outcome outcome = worker.ask(preparation("expected", the_case, {.threads = usable}), {}).outcome;
  if (outcome.ok()) outcome = bind_images(worker, workload.inputs(), workload.expected());
  if (outcome.ok()) outcome = worker.ask({.op = "run"}, {}).outcome;
  if (outcome.ok()) return outcome;
  return {outcome.status, "the reference gave nothing to check against: " + outcome.reason};
}

Checked ask_and_verify(Endpoint& worker, const Request& request, const Workload& workload,
                       Arrangement arrangement) {
  workload.poison(arrangement);
  Reply reply = worker.ask(request, {});
  if (!reply.outcome.ok()) return {reply.outcome};
  const Workload::Verdict verdict = workload.verify(arrangement);
  return {verdict.outcome, verdict.max_error, std::move(reply)};
}

}  // namespace pixbench
