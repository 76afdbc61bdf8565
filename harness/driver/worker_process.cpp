#include "harness/driver/worker_process.h"

#include <sys/socket.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "harness/driver/interrupt.h"
#include "harness/protocol/validation.h"

namespace pixbench {
namespace {

// Starting a process on a loaded machine is not what a short --timeout is meant to catch.
constexpr double least_setup_limit_s = 10;
// The socket closes a moment before the exit status is there to read.
constexpr double exit_limit_s = 2;

// The ranks run the naive reference then.
constexpr double fill_limit_s = 1800;

double sample_slack_s(const Request& request) {
  return 5 + request.count * (request.cache == CacheState::cold ? 0.5 : 0.002);
}

}  // namespace

void WorkerProcess::start() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
          "making a worker's socket");
  channel_.emplace(Descriptor(ends[0]));
  process_.emplace("the worker",
                   Invocation{{path_, serve_flag}, Descriptor(ends[1]), protocol_socket, cpus_});
}

double WorkerProcess::time_limit_for(const Request& request) const {
  if (request.op == "run") return time_limit_s_;
  if (request.op == "fill") return std::max(time_limit_s_, fill_limit_s);
  if (request.op != "sample") return std::max(time_limit_s_, least_setup_limit_s);
  // The limit is for the one run that may hang. The others get ample time by the last run's
  // measure, and some for batches and sweeps of the caches.
  return time_limit_s_ + (request.count + 1) * std::min(time_limit_s_, 5 * last_run_s_) +
         sample_slack_s(request);
}

Reply WorkerProcess::exchange(const Request& request, const std::vector<int>& files) {
  const Stopwatch waited;
  for (bool open = channel_->send(encode(request), files); open; open = channel_->receive()) {
    if (const std::optional<std::string> line = channel_->take_line()) {
      if (channel_->has_unread_bytes()) throw InputError("more than one line answers one request");
      Reply reply = decode_reply(*line);
      // Only the launcher's last words say which rank died, and how.
      if (reply.outcome.status == Status::crashed && process_->ends_gently())
        reply.outcome = process_->fail(Status::crashed, reply.outcome.reason);
      return reply;
    }
    const Outcome outcome = process_->await(channel_->socket(), waited, time_limit_for(request));
    if (!outcome.ok()) return {outcome};
  }
  const Outcome ending = process_->await_exit(exit_limit_s);
  return {ending.ok() ? process_->fail(Status::crashed, "the worker exited with status 0")
                      : ending};
}

Reply WorkerProcess::ask(const Request& request, const std::vector<int>& files) {
  throw_if_interrupted();
  if (!process_) start();
  process_->resume();
  if (request.op == "prepare") process_->forget_output();
  if (request.ranks) process_->end_gently();

  Reply reply;
  try {
    reply = exchange(request, files);
    require_sound(reply, request);
  } catch (const InputError& error) {
    reply = {process_->fail(
        Status::crashed,
        fmt::format("the worker sent something that is no reply: {}", error.what()))};
  }
  if (request.op == "run" && reply.outcome.ok()) last_run_s_ = reply.samples_s.front();
  // Whatever threw may have left the process in any state.
  if (reply.outcome.failed()) end();
  return reply;
}

}  // namespace pixbench
