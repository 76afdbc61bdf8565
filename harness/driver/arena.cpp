#include "harness/driver/arena.h"

#include <system_error>

namespace pixbench {

Outcome Arena::make_buffers() {
  if (buffers_) return *buffers_;
  buffers_ = Workload::fits_in_memory(case_);
  try {
    if (buffers_->ok()) workload_ = std::make_unique<Workload>(case_, seed_);
  } catch (const std::system_error& error) {
    buffers_ = no_room(error);
  }
  return *buffers_;
}

Outcome Arena::admit(Endpoint& worker, const VariantInfo& variant, const Entry& entry,
                     const Case& asked) {
  Outcome outcome = entry.outcome;
  if (entry.makes_own_rows) {
    if (outcome.ok()) outcome = prepare_variant(worker, asked, variant.name, entry);
    if (!outcome.ok()) return outcome;
    const Reply filled = worker.ask(
        {.op = "fill", .dataset = case_.dataset, .seed = seed_, .layout = case_.layout}, {});
    if (filled.outcome.ok() && filled.job) jobs_hash_ = filled.job->input_hash;
    return filled.outcome;
  }
  // Before `prepare`, which may itself take memory in step with the image.
  if (outcome.ok() && !buffers_) outcome = Workload::fits_in_memory(case_);
  if (outcome.ok()) outcome = prepare_variant(worker, asked, variant.name, entry);
  if (outcome.ok()) outcome = make_buffers();
  if (outcome.ok()) outcome = bind_buffers(worker, *workload_, entry.arrangement);
  if (!outcome.ok()) return outcome;
  if (!expected_) expected_ = compute_expected(reference_, case_, *workload_);
  return *expected_;
}

Checked Arena::check(Endpoint& worker, Request request, const Entry& entry) {
  if (!entry.makes_own_rows) return ask_and_verify(worker, request, *workload_, entry.arrangement);
  request.check = true;
  Reply reply = worker.ask(request, {});

  return {reply.outcome, reply.job ? reply.job->max_error : 0, std::move(reply)};
}

}  // namespace pixbench
