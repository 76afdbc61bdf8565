#include "harness/measure/worker_connection.h"

#include "harness/protocol/messages.h"

namespace pixbench {
namespace {

// The socket closes shortly before the exit status is available, so wait this long for it.
constexpr double exit_limit_s = 2;

}  // namespace

WorkerConnection WorkerConnection::start(std::vector<std::string> command,
                                         const std::vector<int>& cpus,
                                         const std::vector<std::string>& settings) {
  auto [ours, theirs] = make_socket_pair();
  return {Channel(std::move(ours)),
          std::make_unique<Subprocess>("the worker", Invocation{std::move(command),
                                                                std::move(theirs),
                                                                {protocol_socket},
                                                                cpus,
                                                                environment_with(settings)})};
}

Outcome WorkerConnection::exchange(const std::string& request, const std::vector<int>& files,
                                   double limit_s, std::string& answer) {
  const Stopwatch waited;
  for (bool open = channel.send(request, files); open; open = channel.receive()) {
    if (std::optional<std::string> line = channel.take_line()) {
      if (channel.has_unread_bytes()) throw InputError("more than one line answers one request");
      answer = std::move(*line);
      return {};
    }
    if (Outcome outcome = process->await(channel.socket(), waited, limit_s); !outcome.ok())
      return outcome;
  }
  const Outcome ending = process->await_exit(exit_limit_s);
  return ending.ok() ? process->fail(Status::crashed, "the worker exited with status 0") : ending;
}

}  // namespace pixbench
