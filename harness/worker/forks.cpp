#include "harness/worker/forks.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include <pthread.h>

#include "harness/protocol/messages.h"

namespace pixbench {
namespace {

bool has_children() {
  siginfo_t info{};
  return waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
}

}  // namespace

ForkWatch::ForkWatch() : had_children_(has_children()) {
  // Orphaned grandchildren then count as children.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  pthread_atfork(nullptr, nullptr, [] {
    static bool closed = false;
    if (!std::exchange(closed, true)) close(protocol_socket);
    // The driver kills the process group, which a child may leave.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  });
}

Outcome ForkWatch::outcome() const {
  if (had_children_ || !has_children()) return {};
  return {Status::crashed, "it forked, and did not wait for the new process"};
}

}  // namespace pixbench
