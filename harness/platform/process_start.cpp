#include "harness/platform/process_start.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace pixbench {
namespace {

constexpr int first_spare_descriptor = 10;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::transform(texts.begin(), texts.end(), pointers.begin(),
                 [](std::string& text) { return text.data(); });
  return pointers;
}

// The functions below run between fork and exec, where only system calls are safe.

/// The parent-death signal reaches only the first process. The pipe also reaches its children: when
/// the write end closes, as it does if the parent is killed, the kernel kills the whole group.
void die_with_parent(pid_t parent, int signal, int liveness_pipe) {
  prctl(PR_SET_PDEATHSIG, signal);
  if (getppid() != parent) _exit(1);
  if (liveness_pipe < 0) return;
  const int kept = fcntl(liveness_pipe, F_DUPFD, first_spare_descriptor);
  fcntl(kept, F_SETOWN, -getpid());
  fcntl(kept, F_SETSIG, SIGKILL);
  fcntl(kept, F_SETFL, O_ASYNC);
}

/// The driver maps the same images, so the out-of-memory killer might otherwise pick the driver.
void be_first_to_die_for_memory() {
  const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  [[maybe_unused]] const ssize_t written = write(score, "1000", 4);
}

void place_on_cpus(const Invocation& invocation) {
  cpu_set_t mask{};
  if (invocation.cpus.empty()) sched_getaffinity(0, sizeof mask, &mask);
  for (const int cpu : invocation.cpus) CPU_SET(cpu, &mask);
  if (invocation.first_cpu) {
    cpu_set_t first{};
    CPU_SET(*invocation.first_cpu, &first);
    sched_setaffinity(0, sizeof first, &first);
  }
  sched_setaffinity(0, sizeof mask, &mask);
}

void connect_descriptors(const Invocation& invocation, int log) {
  const int kept_file = fcntl(invocation.file.get(), F_DUPFD_CLOEXEC, first_spare_descriptor);
  if (log >= 0) {
    dup2(log, STDOUT_FILENO);
    dup2(log, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  }
  for (const int number : invocation.file_numbers) dup2(kept_file, number);
}

}  // namespace

std::vector<std::string> environment_with(const std::vector<std::string>& settings) {
  std::vector<std::string> all = settings;
  for (char** inherited = environ; *inherited != nullptr; ++inherited) {
    const std::string setting = *inherited;
    const std::string start = setting.substr(0, setting.find('=') + 1);
    if (std::none_of(settings.begin(), settings.end(),
                     [&](const std::string& own) { return own.starts_with(start); }))
      all.push_back(setting);
  }
  return all;
}

pid_t start_process(Invocation invocation, const Descriptor& log, const Descriptor& liveness_pipe) {
  std::vector<char*> arguments = pointers_to(invocation.arguments);
  std::vector<char*> environment;
  if (invocation.environment) environment = pointers_to(*invocation.environment);

  const pid_t parent = getpid();
  const pid_t child = checked(fork(), "starting a process");
  // Both processes set the group, so that it is set whichever of them runs first.
  setpgid(child, child);
  if (child != 0) return child;

  die_with_parent(parent, invocation.parent_death_signal, liveness_pipe.get());
  be_first_to_die_for_memory();
  std::signal(SIGPIPE, SIG_DFL);
  place_on_cpus(invocation);
  connect_descriptors(invocation, log.get());
  if (invocation.folder.empty() || chdir(invocation.folder.c_str()) == 0)
    (invocation.searches_path ? execvpe : execve)(
        arguments[0], arguments.data(), invocation.environment ? environment.data() : environ);
  const char* cause = strerrordesc_np(errno);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, cause, std::strlen(cause));
  _exit(could_not_start);
}

std::pair<Descriptor, Descriptor> make_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "making a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::pair<Descriptor, Descriptor> make_socket_pair() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "making a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

}  // namespace pixbench
