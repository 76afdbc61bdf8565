#include "harness/measure/case_buffers.h"

#include <system_error>
#include <variant>

#include "harness/check/input_switch.h"
#include "harness/platform/clock.h"
#include "harness/platform/host.h"
#include "harness/protocol/client.h"

namespace pixbench {
namespace {

/// The worker is paused at once, so that none of its threads works on while the driver checks.
CheckedReply ask_and_pause(Endpoint& worker, const Request& request) {
  const std::int64_t sent_ns = monotonic_ns();
  CheckedReply answer{worker.ask(request, {})};
  answer.trip = {sent_ns, monotonic_ns()};
  worker.pause();
  return answer;
}

}  // namespace

Outcome DriverBuffers::has_room() const {
  return allocation_ ? *allocation_ : Workload::fits_in_memory(case_);
}

Outcome DriverBuffers::allocate() {
  if (allocation_) return *allocation_;
  allocation_ = Workload::fits_in_memory(case_);
  try {
    if (allocation_->ok()) workload_ = std::make_unique<Workload>(case_, seed_);
  } catch (const std::system_error& error) {
    allocation_ = no_room(error);
  }
  return *allocation_;
}

Outcome DriverBuffers::bind(Endpoint& worker, Arrangement arrangement, Anchor anchor) {
  if (Outcome allocated = allocate(); !allocated.ok()) return allocated;
  workload_->anchor_at(anchor);
  if (Outcome room = workload_->has_room_for(arrangement); !room.ok()) return room;
  const Buffers* buffers = nullptr;
  try {
    buffers = &workload_->buffers(arrangement);
  } catch (const std::system_error& error) {
    return no_room(error);
  }
  return bind_images(worker, buffers->inputs, buffers->outputs);
}

Outcome DriverBuffers::run_reference(ExpectedOutputs& expected) {
  static const int usable = usable_threads();
  std::vector<GuardedImage> outputs;
  outputs.reserve(case_.plan.outputs.size());
  try {
    for (const Port& port : case_.plan.outputs)
      outputs.emplace_back(place(port.shape, {}, Anchor::start));
  } catch (const std::system_error& error) {
    return no_room(error);
  }
  Outcome outcome = prepare_reference(*reference_.worker, case_, usable, reference_.stand_in);
  if (outcome.ok()) outcome = bind_images(*reference_.worker, workload_->inputs(), outputs);
  if (outcome.ok()) outcome = reference_.worker->ask(RunRequest{}, {}).outcome;
  if (!outcome.ok()) {
    if (reference_.stand_in.empty())
      outcome = {outcome.status, "the reference gave nothing to check against: " + outcome.reason};
    if (reference_outcome_.ok()) reference_outcome_ = outcome;
    return outcome;
  }
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    expected.store(i, outputs[i].view(), 0);
    // The reference's process may keep its mapping of the file.
    outputs[i].discard_pixels();
  }
  return {};
}

void DriverBuffers::end_reference() {
  if (reference_.worker.use_count() == 1) reference_.worker->end();
}

Outcome DriverBuffers::compute_alternates() {
  // An alternate may differ in every row of its outputs.
  if (Outcome room = find_room((known_input_count - 1) * output_bytes(case_.plan)); !room.ok())
    return room;
  struct ReferenceFailed {
    Outcome outcome;
  };
  const auto compute = [this](const Alternates& alternates, int alternate, ExpectedOutputs& to) {
    InputSwitch input_switch(alternates, case_.plan.inputs, views_of<View>(workload_->inputs()), 0);
    input_switch.select(alternate);
    if (Outcome outcome = run_reference(to); !outcome.ok()) throw ReferenceFailed{outcome};
  };
  try {
    known_ = find_alternates({.plan = case_.plan,
                              .samples = views_of<ConstView>(workload_->inputs()),
                              .seed = seed_,
                              .original = workload_->expectation(),
                              .compute = compute});
    return {};
  } catch (const ReferenceFailed& failure) {
    return failure.outcome;
  } catch (const std::system_error& error) {
    return no_room(error);
  }
}

Outcome DriverBuffers::compute_expected(bool with_alternates) {
  if (!expected_) expected_ = run_reference(*workload_->expected());
  const bool needs_alternates = with_alternates && expected_->ok();
  if (needs_alternates && !alternates_) alternates_ = compute_alternates();
  end_reference();
  return needs_alternates ? *alternates_ : *expected_;
}

Outcome DriverBuffers::share_alternates(Endpoint& worker, Arrangement arrangement) {
  Outcome outcome = send_alternates(worker, known_);
  worker.pause();
  if (workload_->restore_changed_inputs(arrangement) && !outcome.failed()) return changed_input(0);
  return outcome;
}

CheckedReply DriverBuffers::ask(Endpoint& worker, Request request, Arrangement arrangement,
                                bool checked) {
  const Expectation given = other_expectation_.value_or(workload_->expectation());
  if (checked) workload_->poison(arrangement, given);
  CheckedReply answer = ask_and_pause(worker, request);
  Reply& reply = answer.reply;
  // A worker that died may have left an alternate in place, which is no fault of its own.
  if (workload_->restore_changed_inputs(arrangement) &&
      (reply.outcome.ok() || reply.outcome.status == Status::wrong))
    reply.outcome = changed_input(reply.calls);
  if (!checked || !reply.outcome.ok()) return answer;

  const Workload::Verification verification = workload_->verify(
      arrangement, reply.last_input == 0 ? given : known_.expectation(reply.last_input));
  reply.outcome = verification.outcome;
  if (!reply.outcome.ok() && reply.calls > 1)
    reply.outcome.reason.insert(0, "in call " + std::to_string(reply.calls) + ", ");
  if (reply.last_input == 0) answer.deviation = verification.deviation;
  return answer;
}

Outcome WorkerBuffers::bind(Endpoint& worker, Arrangement /*arrangement*/, Anchor /*anchor*/) {
  const Reply filled = worker.ask(fill_, {});
  if (filled.outcome.ok() && filled.job) input_hash_ = filled.job->input_hash;
  return filled.outcome;
}

Outcome WorkerBuffers::share_alternates(Endpoint& worker, Arrangement /*arrangement*/) {
  return ask_and_pause(worker, AlternatesRequest{}).reply.outcome;
}

CheckedReply WorkerBuffers::ask(Endpoint& worker, Request request, Arrangement /*arrangement*/,
                                bool checked) {
  if (auto* run = std::get_if<RunRequest>(&request)) {
    run->check = checked;
  } else {
    std::get<SampleRequest>(request).check = checked;
  }
  CheckedReply answer = ask_and_pause(worker, request);
  if (answer.reply.job)
    answer.deviation = {answer.reply.job->max_error, answer.reply.job->outliers};
  return answer;
}

}  // namespace pixbench
