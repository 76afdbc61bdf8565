#include "harness/worker/server.h"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>
#include <functional>

#include "harness/protocol/channel.h"
#include "harness/worker/forks.h"

namespace pixbench {

void serve(Session& session) {
  // Buffered output would be missing from the log just when it could explain a crash.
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
      if (!reply.measured.samples_s.empty() && !session.is_forwarding() && !forks.outcome().ok())
        reply = {forks.outcome()};
      if (!channel.send(encode(reply))) break;
    }
  }
}

}  // namespace pixbench
