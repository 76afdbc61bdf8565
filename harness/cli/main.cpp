#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <exception>
#include <variant>

#include "harness/cli/driver_command_line.h"
#include "harness/driver/interrupt.h"
#include "harness/system/exit_status.h"

static bool has_lost_its_reader() {
  pollfd output{STDOUT_FILENO, 0, 0};
  return poll(&output, 1, 0) == 1 && (output.revents & (POLLERR | POLLHUP)) != 0;
}

int main(int argc, char** argv) {
  using namespace pixbench;
  try {
    const std::optional<Command> command = parse_driver_command_line(argc, argv);
    if (!command) return exit_status::fine;
    // A command that starts no worker has nothing to save, and so may just die of a signal.
    if (std::visit(
            [](const auto& chosen) {
              return requires { chosen.scope; };
            },
            *command))
      catch_interrupts();
    const int status = std::visit([](const auto& chosen) { return execute(chosen); }, *command);
    if ((std::fflush(stdout) == 0 && std::ferror(stdout) == 0) || has_lost_its_reader())
      return status;
    std::perror("pixbench: cannot write to standard output");
  } catch (const Interrupted& interrupt) {
    return exit_status::after_signal + interrupt.signal;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "pixbench: %s\n", error.what());
  }
  return exit_status::bad_input;
}
