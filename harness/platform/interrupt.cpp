#include "harness/platform/interrupt.h"

#include <csignal>
#include <ctime>
#include <initializer_list>

namespace pixbench {
namespace {

volatile std::sig_atomic_t received = 0;
volatile std::time_t received_at = 0;

/// Ignores a quick repeat: `timeout` and CI runners send their signal twice, and the results must
/// still be saved.
void receive(int signal) {
  if (received == 0) {
    received_at = std::time(nullptr);
    received = signal;
  } else if (signal == SIGINT && std::time(nullptr) - received_at > 1) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = receive;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  // The results must be saved even if the output's reader, such as `tee`, has exited.
  std::signal(SIGPIPE, SIG_IGN);
  // A write beyond `ulimit -f` then returns an error instead of killing the process.
  std::signal(SIGXFSZ, SIG_IGN);
  // Under nohup a hang-up stays ignored.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
}

void throw_if_interrupted() {
  if (received != 0) throw Interrupted{received};
}

}  // namespace pixbench
