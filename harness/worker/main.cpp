#include <fcntl.h>

#include <cstdio>
#include <string_view>

#include <fmt/format.h>

#include "harness/devices/jobs.h"
#include "harness/protocol/channel.h"
#include "harness/system/exit_status.h"
#include "harness/worker/by_hand.h"
#include "harness/worker/fault_report.h"
#include "harness/worker/forks.h"
#include "harness/worker/session.h"

namespace pixbench {
namespace {

int serve(Session& session) {
  // Unflushed output would be missing from the log just when it explains a crash.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  checked(fcntl(protocol_socket, F_SETFD, FD_CLOEXEC), "--serve needs the driver's socket");
  Channel channel{Descriptor(protocol_socket)};
  const ForkWatch forks;
  while (channel.receive()) {
    while (const std::optional<std::string> line = channel.take_line()) {
      const std::vector<Descriptor> received = channel.take_files();
      std::vector<int> files(received.size());
      std::transform(received.begin(), received.end(), files.begin(),
                     std::mem_fn(&Descriptor::get));
      Reply reply = session.ask(decode_request(*line), files);
      if (!reply.samples_s.empty() && !session.has_job() && !forks.outcome().ok())
        reply = {forks.outcome()};
      if (!channel.send(encode(reply))) break;
    }
  }
  return exit_status::fine;
}

}  // namespace
}  // namespace pixbench

int main(int argc, char** argv) {
  using namespace pixbench;
  try {
    Session session;
    const FaultReport fault_report(session);
    if (argc == 2 && std::string_view(argv[1]) == serve_flag) return serve(session);
    if (argc == 2 && std::string_view(argv[1]) == rank_flag && job_support().serve_as_rank)
      return job_support().serve_as_rank();
    return run_by_hand(session, argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return exit_status::bad_input;
  }
}
