#include "harness/measure/worker_process.h"

#include <algorithm>
#include <array>
#include <variant>

#include <fmt/format.h>

#include "harness/platform/interrupt.h"
#include "harness/protocol/validation.h"

namespace pixbench {
namespace {

// Setup gets at least this long, so that a short --timeout does not fail a slow process start.
constexpr double least_setup_limit_s = 10;

// A worker that fills its own buffers, or finds its own alternates, runs the naive reference.
constexpr double fill_limit_s = 1800;

// This allows for the full comparisons of one block, and for those that explain a failure.
constexpr double check_s_per_byte = 5e-8;

double sample_slack_s(const SampleRequest& request) {
  return 5 + request.count * (request.cache == CacheState::cold ? 0.5 : 0.002);
}

}  // namespace

Subprocess* WorkerProcess::process() const {
  const auto current = connections_.find(conditions_.threads);
  return current == connections_.end() ? nullptr : current->second.process.get();
}

void WorkerProcess::use_threads(int threads) {
  if (!program_->fixes_threads_at_start() || threads == conditions_.threads) return;
  pause();
  conditions_.threads = threads;
}

Outcome WorkerProcess::start() {
  std::variant<WorkerConnection, Outcome> started = program_->start(conditions_);
  if (const Outcome* failure = std::get_if<Outcome>(&started)) return *failure;
  connections_.emplace(conditions_.threads, std::get<WorkerConnection>(std::move(started)));
  if (starts_processes_) process()->end_gently();
  return {};
}

double WorkerProcess::time_limit_for(const Request& request) const {
  if (std::holds_alternative<RunRequest>(request)) return time_limit_s_;
  const auto* alternates = std::get_if<AlternatesRequest>(&request);
  if (std::holds_alternative<FillRequest>(request) ||
      (alternates != nullptr && !alternates->alternates))
    return std::max(time_limit_s_, fill_limit_s);
  const auto* sample = std::get_if<SampleRequest>(&request);
  if (sample == nullptr) return std::max(time_limit_s_, least_setup_limit_s);
  // One call may take the whole limit. Each other call gets five times as long as the last one
  // took, and there is some slack for batches, for checks and for flushing the caches.
  return time_limit_s_ + (sample->count + 1) * std::min(time_limit_s_, 5 * last_run_s_) +
         sample_slack_s(*sample) + (sample->switching ? image_bytes_ * check_s_per_byte : 0);
}

Reply WorkerProcess::exchange(const Request& request, const std::vector<int>& files) {
  std::string line;
  const Outcome outcome = connections_.at(conditions_.threads)
                              .exchange(encode(request), files, time_limit_for(request), line);
  if (!outcome.ok()) return {outcome};
  Reply reply = decode_reply(line);
  // Only the log says which of the worker's processes died, and how.
  if (reply.outcome.status == Status::crashed && starts_processes_)
    reply.outcome = process()->fail(Status::crashed, reply.outcome.reason);
  return reply;
}

Reply WorkerProcess::ask(const Request& request, const std::vector<int>& files) {
  throw_if_interrupted();
  const auto* prepare = std::get_if<PrepareRequest>(&request);
  if (prepare != nullptr) use_threads(prepare->threads);
  if (process() == nullptr) {
    if (Outcome started = start(); !started.ok()) return {std::move(started)};
  }
  process()->resume();
  if (prepare != nullptr) {
    process()->forget_output();
    image_bytes_ = static_cast<double>(prepare->shape.bytes());
  }

  Reply reply;
  try {
    reply = exchange(request, files);
    require_sound(reply, request);
  } catch (const InputError& error) {
    reply = {process()->fail(
        Status::crashed,
        fmt::format("the worker sent something that is no reply: {}", error.what()))};
  }
  if (std::holds_alternative<RunRequest>(request) && reply.outcome.ok())
    last_run_s_ = reply.measured.best_s();
  // A failure may have left the process in any state, so the next request starts a new one.
  if (reply.outcome.failed()) end();
  return reply;
}

}  // namespace pixbench
