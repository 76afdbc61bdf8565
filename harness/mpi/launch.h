#pragma once

#include <string>
#include <vector>

#include "harness/protocol/channel.h"
#include "harness/protocol/messages.h"

namespace pixbench::mpi {

/// Requests reach rank 0 on the launcher's standard input, and an empty line ends the job. Replies
/// come on its standard output after this mark, since a launcher may print and label lines there.
inline constexpr std::string_view reply_mark = "pixbench-reply:";

/// A launcher, with this program as each of its ranks. A process may have one at a time. It ends
/// with this object, on SIGTERM and SIGINT, and with the process.
class Launch {
 public:
  /// An empty `launcher` means `mpirun`.
  Launch(const std::vector<std::string>& launcher, int ranks);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  /// If the job ends first, the outcome says how.
  Reply ask(const Request& request);
  [[nodiscard]] static bool has_ended();

 private:
  std::optional<Channel> channel_;
  std::string program_;
};

}  // namespace pixbench::mpi
