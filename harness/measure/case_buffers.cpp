#include "harness/measure/case_buffers.h"

#include <system_error>
#include <variant>

#include "harness/platform/host.h"
#include "harness/protocol/client.h"

namespace pixbench {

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

Outcome DriverBuffers::compute_expected() {
  if (expected_) return *expected_;
  static const int usable = usable_threads();
  Outcome outcome = prepare_reference(*reference_, case_, usable);
  if (outcome.ok()) outcome = bind_images(*reference_, workload_->inputs(), workload_->expected());
  if (outcome.ok()) outcome = reference_->ask(RunRequest{}, {}).outcome;
  if (!outcome.ok())
    outcome = {outcome.status, "the reference gave nothing to check against: " + outcome.reason};
  reference_.reset();
  return *(expected_ = outcome);
}

CheckedReply DriverBuffers::ask_checked(Endpoint& worker, Request request,
                                        Arrangement arrangement) {
  workload_->poison(arrangement);
  CheckedReply checked{worker.ask(request, {})};
  if (!checked.reply.outcome.ok()) return checked;
  const Workload::Verification verification = workload_->verify(arrangement);
  checked.reply.outcome = verification.outcome;
  checked.max_error = verification.max_error;
  return checked;
}

Outcome WorkerBuffers::bind(Endpoint& worker, Arrangement /*arrangement*/, Anchor /*anchor*/) {
  const Reply filled = worker.ask(fill_, {});
  if (filled.outcome.ok() && filled.job) input_hash_ = filled.job->input_hash;
  return filled.outcome;
}

CheckedReply WorkerBuffers::ask_checked(Endpoint& worker, Request request,
                                        Arrangement /*arrangement*/) {
  if (auto* run = std::get_if<RunRequest>(&request)) {
    run->check = true;
  } else {
    std::get<SampleRequest>(request).check = true;
  }
  CheckedReply checked{worker.ask(request, {})};
  if (checked.reply.job) checked.max_error = checked.reply.job->max_error;
  return checked;
}

}  // namespace pixbench
