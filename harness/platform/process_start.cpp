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

/// When the write end closes, as it does if the parent is killed, the kernel kills the whole group.
void kill_group_on_close(int pipe, pid_t group) {
  fcntl(pipe, F_SETOWN, -group);
  fcntl(pipe, F_SETSIG, SIGKILL);
  fcntl(pipe, F_SETFL, O_ASYNC);
}

/// The parent-death signal reaches only the first process. The pipe also reaches its children.
void die_with_parent(pid_t parent, int signal, int liveness_pipe) {
  prctl(PR_SET_PDEATHSIG, signal);
  if (getppid() != parent) _exit(1);
  if (liveness_pipe >= 0)
    kill_group_on_close(fcntl(liveness_pipe, F_DUPFD, first_spare_descriptor), getpid());
}

/// The driver maps the same images, so the out-of-memory killer might otherwise pick the driver.
void be_first_to_die_for_memory() {
  const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
  [[maybe_unused]] const ssize_t written = write(score, "1000", 4);
}

cpu_set_t mask_of(const std::vector<int>& cpus) {
  cpu_set_t mask{};
  if (cpus.empty()) sched_getaffinity(0, sizeof mask, &mask);
  for (const int cpu : cpus) CPU_SET(cpu, &mask);
  return mask;
}

void place_on_cpus(const Invocation& invocation) {
  const cpu_set_t mask = mask_of(invocation.cpus);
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

pid_t adopt_process(const std::function<pid_t()>& have_forked, const std::vector<int>& cpus,
                    const Descriptor& liveness_pipe) {
  // An orphan becomes the child of its nearest ancestor that is a subreaper.
  struct Subreaper {
    Subreaper() { checked(prctl(PR_SET_CHILD_SUBREAPER, 1), "adopting a process"); }
    ~Subreaper() { prctl(PR_SET_CHILD_SUBREAPER, 0); }
  } const while_forking;
  const pid_t child = have_forked();
  // Only a child can be moved to a group, so a wrong id never leads to a signal for a stranger.
  if (child <= 0 || setpgid(child, child) != 0) return 0;
  kill_group_on_close(liveness_pipe.get(), child);
  const cpu_set_t mask = mask_of(cpus);
  sched_setaffinity(child, sizeof mask, &mask);
  return child;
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
