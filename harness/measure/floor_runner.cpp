#include "harness/measure/floor_runner.h"

#include <algorithm>

#include "harness/protocol/client.h"

namespace pixbench {

FloorRunner::FloorRunner(std::shared_ptr<Endpoint> worker, const Case& the_case,
                         const Execution& execution, CacheState cache, DriverBuffers& buffers)
    : worker_(std::move(worker)), cache_(cache) {
  Outcome outcome = prepare_floor(*worker_, the_case, execution);
  if (outcome.ok()) outcome = buffers.bind(*worker_, Arrangement::planar, Anchor::start);
  pause_or_end(outcome);
}

void FloorRunner::sample(int count) {
  if (!worker_) return;
  const Reply reply = worker_->ask(SampleRequest{.count = count, .cache = cache_}, {});
  for (const double seconds : reply.measured.samples_s)
    best_s_ = std::min(best_s_.value_or(seconds), seconds);
  pause_or_end(reply.outcome);
}

void FloorRunner::pause_or_end(const Outcome& outcome) {
  worker_->pause();
  if (!outcome.ok()) worker_.reset();
}

}  // namespace pixbench
