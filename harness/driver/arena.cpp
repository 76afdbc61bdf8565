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
  // Before `prepare`, which may itself take memory in step with the image.
  if (outcome.ok() && !buffers_) outcome = Workload::fits_in_memory(case_);
  if (outcome.ok()) outcome = prepare_variant(worker, asked, variant.name, entry);
  if (outcome.ok()) outcome = make_buffers();
  if (outcome.ok()) outcome = bind_buffers(worker, *workload_, entry.arrangement);
  if (!outcome.ok()) return outcome;
  if (!expected_) expected_ = compute_expected(reference_, case_, *workload_);
  return *expected_;
}

}  // namespace pixbench
