#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/platform/subprocess.h"
#include "harness/protocol/channel.h"

namespace pixbench {

/// A running worker, and the socket on which it answers.
struct WorkerConnection {
  Channel channel;
  std::unique_ptr<Subprocess> process;

  /// Runs the command with the socket as `protocol_socket`. `settings` add to its environment.
  static WorkerConnection start(std::vector<std::string> command, const std::vector<int>& cpus,
                                const std::vector<std::string>& settings);

  /// Sends a line, and sets `answer` to the line that comes back within `limit_s`. Otherwise the
  /// process is ended, and the outcome says why. Throws `InputError` if more than one line comes.
  Outcome exchange(const std::string& request, const std::vector<int>& files, double limit_s,
                   std::string& answer);
};

}  // namespace pixbench
