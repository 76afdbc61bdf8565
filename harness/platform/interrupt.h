#pragma once

namespace pixbench {

/// Unwinds the driver, so that workers are killed and results are saved.
struct Interrupted {
  int signal = 0;
};

/// Defers SIGINT, SIGTERM and SIGHUP until the next `throw_if_interrupted`. A further SIGINT more
/// than a second later kills the process at once.
void catch_interrupts();

void throw_if_interrupted();

}  // namespace pixbench
