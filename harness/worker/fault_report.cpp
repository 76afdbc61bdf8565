#include "harness/worker/fault_report.h"

#include <unistd.h>

#include <csignal>

namespace pixbench {
namespace {

const Session* watched = nullptr;
struct sigaction previous {};

// Allocating here is safe enough: a kernel that hits a guard page is not inside malloc.
void explain(int /*signal*/, siginfo_t* fault, void* /*context*/) {
  const std::string place = watched->describe_address(fault->si_addr);
  if (!place.empty()) {
    const std::string line = "the variant " + place + "\n";
    [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.data(), line.size());
  }
  // On return the instruction faults again, and reaches a sanitizer or the default action. A signal
  // sent with `kill` or `raise` would not recur, so it is raised again.
  sigaction(SIGSEGV, &previous, nullptr);
  if (fault->si_code <= 0) std::raise(SIGSEGV);
}

}  // namespace

FaultReport::FaultReport(const Session& session) {
  watched = &session;
  struct sigaction action {};
  action.sa_sigaction = explain;
  action.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &action, &previous);
}

FaultReport::~FaultReport() {
  sigaction(SIGSEGV, &previous, nullptr);
  watched = nullptr;
}

}  // namespace pixbench
