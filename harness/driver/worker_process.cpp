#include "harness/driver/worker_process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <thread>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "harness/driver/interrupt.h"
#include "harness/system/stopwatch.h"

namespace pixbench {
namespace {

constexpr std::size_t log_bytes = 2000;
constexpr int log_lines = 12;
constexpr int poll_milliseconds = 50;
// Starting a process on a loaded machine is not what a short --timeout is meant to catch.
constexpr double least_setup_limit_s = 10;

/// Runs between fork and exec, where only system calls are safe.
[[noreturn]] void become_worker(const char* path, pid_t driver, int socket, int log) {
  setpgid(0, 0);
  std::signal(SIGPIPE, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != driver) _exit(1);
  const int kept_socket = fcntl(socket, F_DUPFD_CLOEXEC, protocol_socket + 1);
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(kept_socket, protocol_socket);
  execl(path, path, serve_flag, nullptr);
  const char* cause = strerrordesc_np(errno);
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, cause, std::strlen(cause));
  _exit(127);
}

std::string describe_end(int status) {
  if (WIFEXITED(status))
    return fmt::format("the worker exited with status {}", WEXITSTATUS(status));
  const int signal = WTERMSIG(status);
  return fmt::format("the worker died of signal {} ({}){}", signal, strsignal(signal),
                     signal == SIGKILL ? ", as when memory runs out" : "");
}

double sample_slack_s(const Request& request) {
  return 5 + request.count * (request.cache == CacheState::cold ? 0.5 : 0.002);
}

bool has_plausible_times(const Request& request, const Reply& reply) {
  if (!reply.outcome.ok() || (request.op != "run" && request.op != "sample")) return true;
  return std::ssize(reply.samples_s) == request.count &&
         std::all_of(reply.samples_s.begin(), reply.samples_s.end(),
                     [](double s) { return s > 0; });
}

}  // namespace

void WorkerProcess::start() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()),
          "making a worker's socket");
  channel_.emplace(Descriptor(ends[0]));
  const Descriptor their_socket(ends[1]);
  checked(pipe2(ends.data(), O_CLOEXEC), "making a worker's log");
  log_pipe_ = Descriptor(ends[0]);
  const Descriptor their_log(ends[1]);
  fcntl(log_pipe_.get(), F_SETFL, O_NONBLOCK);
  log_tail_.clear();

  const pid_t driver = getpid();
  pid_ = checked(fork(), "starting a worker");
  if (pid_ == 0) {
    if (cpus_) sched_setaffinity(0, sizeof *cpus_, &*cpus_);
    become_worker(path_.c_str(), driver, their_socket.get(), their_log.get());
  }
  // Both sides do this, so that it holds whichever runs first.
  setpgid(pid_, pid_);
}

Reply WorkerProcess::ask(const Request& request, const std::vector<int>& files) {
  throw_if_interrupted();
  if (pid_ == 0) start();
  if (std::exchange(paused_, false)) kill(-pid_, SIGCONT);
  if (request.op == "prepare") log_tail_.clear();
  if (!channel_->send(encode(request), files)) return crashed();
  double seconds = std::max(time_limit_s_, least_setup_limit_s);
  if (request.op == "run") seconds = time_limit_s_;
  // The limit is for the one run that may hang. The others get ample time by the last run's
  // measure, and some for batches and sweeps of the caches.
  if (request.op == "sample")
    seconds = time_limit_s_ + (request.count + 1) * std::min(time_limit_s_, 5 * last_run_s_) +
              sample_slack_s(request);
  try {
    Reply reply = await_reply(seconds);
    if (!has_plausible_times(request, reply))
      throw InputError("its times are missing or not positive");
    if (request.op == "run" && reply.outcome.ok()) last_run_s_ = reply.samples_s.front();
    // Whatever threw may have left the process in any state.
    if (reply.outcome.failed()) end();
    return reply;
  } catch (const InputError& error) {
    end();
    return with_log(Status::crashed,
                    fmt::format("the worker sent something that is no reply: {}", error.what()));
  }
}

Reply WorkerProcess::await_reply(double seconds) {
  for (const Stopwatch waited; waited.seconds() < seconds;) {
    std::array<pollfd, 2> sources{{{channel_->socket(), POLLIN, 0}, {log_pipe_.get(), POLLIN, 0}}};
    poll(sources.data(), sources.size(), poll_milliseconds);
    throw_if_interrupted();
    if (sources[1].revents != 0 && !read_log()) log_pipe_ = {};
    // A child of the worker may hold the socket open after the worker has gone.
    if (sources[0].revents != 0 ? !channel_->receive() : has_exited()) return crashed();
    if (const std::optional<std::string> line = channel_->take_line()) return decode_reply(*line);
  }
  end();
  return with_log(Status::timeout, fmt::format("no answer in {:g} s", seconds));
}

bool WorkerProcess::read_log() {
  std::array<char, 65536> bytes{};
  const ssize_t count = read(log_pipe_.get(), bytes.data(), bytes.size());
  if (count <= 0) return false;
  log_tail_.append(bytes.data(), count);
  if (log_tail_.size() > log_bytes) log_tail_.erase(0, log_tail_.size() - log_bytes);
  return true;
}

bool WorkerProcess::has_exited() const {
  siginfo_t info{};
  return waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

Reply WorkerProcess::crashed() {
  // The socket closes a moment before the exit status is there to read.
  for (const Stopwatch waited; !has_exited() && waited.seconds() < 2;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const bool exited = has_exited();
  const int status = end();
  return with_log(Status::crashed, exited ? describe_end(status) : "the worker closed its socket");
}

Reply WorkerProcess::with_log(Status status, const std::string& reason) {
  for (int chunk = 0; chunk < 16 && read_log(); ++chunk) {
  }
  std::string tail = boost::trim_copy(log_tail_);
  std::size_t start = tail.size();
  for (int line = 0; line < log_lines && start != std::string::npos && start > 0; ++line)
    start = tail.rfind('\n', start - 1);
  if (start != std::string::npos && start > 0) tail.erase(0, start + 1);
  return {{status, tail.empty() ? reason : reason + "\n" + tail}};
}

void WorkerProcess::confine_to(const std::vector<int>& cpus) {
  cpu_set_t& mask = cpus_.emplace();
  for (const int cpu : cpus) CPU_SET(cpu, &mask);
}

void WorkerProcess::pause() {
  if (pid_ == 0 || std::exchange(paused_, true)) return;
  kill(-pid_, SIGSTOP);
  siginfo_t info{};
  waitid(P_PID, pid_, &info, WSTOPPED | WEXITED | WNOWAIT);
}

int WorkerProcess::end() {
  if (pid_ == 0) return 0;
  kill(-pid_, SIGKILL);
  kill(pid_, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(pid_, &status, 0));
  pid_ = 0;
  paused_ = false;
  channel_.reset();
  return status;
}

}  // namespace pixbench
