#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/protocol/channel.h"
#include "harness/protocol/messages.h"

namespace pixbench::mpi {

/// A worker started with this as its only argument is one rank of a job.
inline constexpr const char* rank_flag = "--serve-as-rank";

/// Requests reach rank 0 on the launcher's standard input, and an empty line ends the job. Replies
/// come on its standard output after this mark, since a launcher may print and label lines there.
inline constexpr std::string_view reply_mark = "pixbench-reply:";

/// Runs an MPI launcher that starts this program as each rank. A process may have only one at a
/// time. The job ends when this object is destroyed, on SIGTERM or SIGINT, or when the process
/// dies.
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
