#pragma once

#include <csignal>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <sys/types.h>

#include "harness/base/descriptor.h"

namespace pixbench {

/// Describes a program to run and how to start it.
struct Invocation {
  /// The first argument is the program.
  std::vector<std::string> arguments;
  /// The program gets this file as each of the descriptors in `file_numbers`.
  Descriptor file;
  std::vector<int> file_numbers;
  /// The CPUs that it may run on. Empty means those of this process.
  std::vector<int> cpus;
  /// Unset means the environment of this process.
  std::optional<std::vector<std::string>> environment;
  /// The CPU that it starts on. The scheduler may move it later.
  std::optional<int> first_cpu;
  /// Whether a program name without a slash is looked up in `PATH`.
  bool searches_path = false;
  /// The program gets this signal when this process dies.
  int parent_death_signal = SIGKILL;
  /// The folder that it starts in. Empty means that of this process.
  std::string folder{};
};

/// Returns this process's environment, in which these `NAME=VALUE` settings replace any others of
/// the same names.
std::vector<std::string> environment_with(const std::vector<std::string>& settings);

/// The exit status of a process whose program could not be started.
inline constexpr int could_not_start = 127;

/// Starts the program in a process group of its own. The caller must wait for it.
/// If `log` is given, the program's standard output and error go there, and it has no input.
/// If `liveness_pipe` is given, the whole group is killed when the pipe's write end closes.
pid_t start_process(Invocation invocation, const Descriptor& log = {},
                    const Descriptor& liveness_pipe = {});

/// Makes a process that another one forks a child of this process, as if `start_process` had
/// started it. `have_forked` returns its id, once its own parent has exited, or 0 if there is none.
pid_t adopt_process(const std::function<pid_t()>& have_forked, const std::vector<int>& cpus,
                    const Descriptor& liveness_pipe);

/// Returns the read end and the write end. Both close on exec.
std::pair<Descriptor, Descriptor> make_pipe();

/// Returns two connected Unix sockets. Both close on exec.
std::pair<Descriptor, Descriptor> make_socket_pair();

}  // namespace pixbench
