#pragma once

namespace pixbench {

/// Unwinds the driver, so that workers are killed and results are saved.
struct Interrupted {
  int signal = 0;
};

/// From now on SIGINT, SIGTERM and SIGHUP wait for `throw_if_interrupted`. A SIGINT some
/// seconds later is fatal.
void catch_interrupts();

void throw_if_interrupted();

}  // namespace pixbench
