#include "harness/driver/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <thread>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "harness/driver/interrupt.h"

namespace pixbench {
namespace {

constexpr std::size_t log_bytes = 2000;
constexpr int log_lines = 12;
constexpr std::int64_t most_printed_bytes = 64 << 20;
constexpr int poll_milliseconds = 50;
constexpr double grace_s = 10;
constexpr int first_spare_descriptor = 10;

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  std::transform(texts.begin(), texts.end(), pointers.begin(),
                 [](std::string& text) { return text.data(); });
  return pointers;
}

// These run between fork and exec, where only system calls are safe.

/// When the pipe's other end closes, as it does if the driver is killed, the kernel kills the whole
/// group. The parent-death signal reaches only the first process.
void die_with_driver(pid_t driver, int lifeline) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != driver) _exit(1);
  const int kept = fcntl(lifeline, F_DUPFD, first_spare_descriptor);
  fcntl(kept, F_SETOWN, -getpid());
  fcntl(kept, F_SETSIG, SIGKILL);
  fcntl(kept, F_SETFL, O_ASYNC);
}

/// The driver maps the same images, and so could otherwise look like the larger process.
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

[[noreturn]] void become(const Invocation& invocation, char** arguments, char** environment,
                         int log) {
  std::signal(SIGPIPE, SIG_DFL);
  place_on_cpus(invocation);

  const int kept_file = fcntl(invocation.file.get(), F_DUPFD_CLOEXEC, first_spare_descriptor);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(kept_file, invocation.file_number);
  execve(arguments[0], arguments, environment);
  const char* cause = strerrordesc_np(errno);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, cause, std::strlen(cause));
  _exit(127);
}

}  // namespace

std::pair<Descriptor, Descriptor> make_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "making a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

ChildProcess::ChildProcess(std::string noun, Invocation invocation) : noun_(std::move(noun)) {
  Descriptor their_log;
  Descriptor their_lifeline;
  std::tie(log_pipe_, their_log) = make_pipe();
  std::tie(their_lifeline, lifeline_) = make_pipe();
  fcntl(log_pipe_.get(), F_SETFL, O_NONBLOCK);
  std::vector<char*> arguments = pointers_to(invocation.arguments);
  std::vector<char*> environment;
  if (invocation.environment) environment = pointers_to(*invocation.environment);

  const pid_t driver = getpid();
  pid_ = checked(fork(), "starting a process");
  if (pid_ == 0) {
    die_with_driver(driver, their_lifeline.get());
    be_first_to_die_for_memory();
    become(invocation, arguments.data(), invocation.environment ? environment.data() : environ,
           their_log.get());
  }
  // Both sides do this, so that it holds whichever runs first.
  setpgid(pid_, pid_);
}

Outcome ChildProcess::await(int descriptor, const Stopwatch& waited, double seconds) {
  while (waited.seconds() < seconds) {
    std::array<pollfd, 2> sources{{{descriptor, POLLIN, 0}, {log_pipe_.get(), POLLIN, 0}}};
    // A child of the program may hold the descriptor open after the program has gone.
    const bool exited = has_exited();
    poll(sources.data(), sources.size(), exited ? 0 : poll_milliseconds);
    throw_if_interrupted();
    if (sources[1].revents != 0 && !read_log()) log_pipe_ = {};
    if (sources[0].revents != 0) return {};
    if (exited) return fail_by_exit();
    if (printed_bytes_ > most_printed_bytes) {
      return fail(Status::crashed, fmt::format("{} flooded its output with more than {} MiB", noun_,
                                               most_printed_bytes >> 20));
    }
  }
  return fail(Status::timeout, fmt::format("no answer in {:g} s", seconds));
}

Outcome ChildProcess::await_exit(double seconds) {
  for (const Stopwatch waited; !has_exited();) {
    throw_if_interrupted();
    if (waited.seconds() > seconds)
      return fail(Status::crashed, noun_ + " closed its connection, but did not exit");
    if (!read_log()) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  end();
  return exited_well() ? Outcome{} : fail_by_exit();
}

Outcome ChildProcess::fail_by_exit() {
  end();
  if (WIFEXITED(wait_status_)) {
    return fail(Status::crashed,
                fmt::format("{} exited with status {}", noun_, WEXITSTATUS(wait_status_)));
  }
  const int signal = WTERMSIG(wait_status_);
  std::string reason = fmt::format("{} died of signal {} ({})", noun_, signal, strsignal(signal));
  if (signal == SIGKILL)
    reason +=
        fmt::format(", as when memory runs out; it held up to {} MB", peak_bytes_ / 1'000'000);
  return fail(Status::crashed, reason);
}

Outcome ChildProcess::fail(Status status, const std::string& reason) {
  end();
  for (int chunk = 0; chunk < 16 && read_log(); ++chunk) {
  }
  std::string tail = boost::trim_copy(log_tail_);
  std::size_t start = tail.size();
  for (int line = 0; line < log_lines && start != std::string::npos && start > 0; ++line)
    start = tail.rfind('\n', start - 1);
  if (start != std::string::npos && start > 0) tail.erase(0, start + 1);
  return {status, tail.empty() ? reason : reason + "\n" + tail};
}

bool ChildProcess::read_log() {
  std::array<char, 65536> bytes{};
  const ssize_t count = read(log_pipe_.get(), bytes.data(), bytes.size());
  if (count <= 0) return false;
  printed_bytes_ += count;
  log_tail_.append(bytes.data(), count);
  if (log_tail_.size() > log_bytes) log_tail_.erase(0, log_tail_.size() - log_bytes);
  return true;
}

void ChildProcess::forget_output() {
  log_tail_.clear();
  printed_bytes_ = 0;
}

bool ChildProcess::has_exited() const {
  siginfo_t info{};
  return pid_ == 0 || waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

void ChildProcess::pause() {
  if (pid_ == 0 || std::exchange(paused_, true)) return;
  kill(-pid_, SIGSTOP);
  siginfo_t info{};
  waitid(P_PID, pid_, &info, WSTOPPED | WEXITED | WNOWAIT);
}

void ChildProcess::resume() {
  if (pid_ != 0 && std::exchange(paused_, false)) kill(-pid_, SIGCONT);
}

void ChildProcess::end() {
  if (pid_ == 0) return;
  if (ends_gently_) {
    kill(pid_, SIGTERM);
    kill(pid_, SIGCONT);
    for (const Stopwatch waited; !has_exited() && waited.seconds() < grace_s;) {
      if (!read_log()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  rusage usage{};
  TEMP_FAILURE_RETRY(wait4(pid_, &wait_status_, 0, &usage));
  pid_ = 0;
  peak_bytes_ = usage.ru_maxrss * 1024;
}

}  // namespace pixbench
