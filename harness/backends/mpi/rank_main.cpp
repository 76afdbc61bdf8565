#include <poll.h>
#include <sys/prctl.h>

#include <array>
#include <csignal>
#include <cstring>
#include <iostream>
#include <thread>

#include <fmt/format.h>

#include "harness/backends/mpi/launch.h"
#include "harness/backends/mpi/rank_session.h"
#include "harness/base/exit_status.h"

namespace pixbench::mpi {
namespace {

/// Ends the job when standard input closes, even if a kernel hangs.
void exit_when_input_closes() {
  std::thread([] {
    pollfd input{STDIN_FILENO, 0, 0};
    TEMP_FAILURE_RETRY(poll(&input, 1, -1));
    _exit(exit_status::failed);
  }).detach();
}

void serve(const World& world, int replies) {
  RankSession session(world);
  for (std::string line;; line.clear()) {
    if (world.rank == 0) std::getline(std::cin, line);
    line = World::broadcast(line);
    if (line.empty()) return;
    std::vector<Reply> parts;
    for (const std::string& text : world.gather(encode(session.ask(decode_request(line)))))
      parts.push_back(decode_reply(text));
    if (world.rank == 0)
      dprintf(replies, "%s\n", fmt::format("{}{}", reply_mark, encode(merge(parts))).c_str());
  }
}

int serve_as_rank() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // What kernels print must not get into a reply.
  const Descriptor replies(checked(dup(STDOUT_FILENO), "keeping the standard output"));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const World world;
  if (world.rank == 0) exit_when_input_closes();
  try {
    serve(world, replies.get());
  } catch (const std::exception& error) {
    // Exit without MPI_Finalize, which would deadlock with the ranks that are waiting for this one.
    fmt::print(stderr, "rank {} threw: {}\n", world.rank, error.what());
    _exit(exit_status::failed);
  }
  return exit_status::fine;
}

const Registration rank_registration = [] {
  delegate().flag = rank_flag;
  delegate().main = serve_as_rank;
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  // Drop the text after the first comma or newline, because it may name the build machine.
  return register_library("mpi", std::string(text.data(), std::strcspn(text.data(), ",\n")));
}();

}  // namespace
}  // namespace pixbench::mpi
