#include "harness/platform/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <thread>
#include <tuple>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "harness/platform/interrupt.h"

namespace pixbench {
namespace {

constexpr std::size_t log_bytes = 2000;
constexpr int log_lines = 12;
constexpr std::int64_t most_printed_bytes = 64 << 20;
constexpr int poll_milliseconds = 50;
constexpr double grace_s = 10;

}  // namespace

Subprocess::Subprocess(std::string noun, Invocation invocation)
    : Subprocess(std::move(noun), [&](const Descriptor& log, const Descriptor& liveness_pipe) {
        return start_process(std::move(invocation), log, liveness_pipe);
      }) {}

Subprocess::Subprocess(std::string noun, const Starter& start) : noun_(std::move(noun)) {
  Descriptor their_log;
  Descriptor their_liveness_pipe;
  std::tie(log_pipe_, their_log) = make_pipe();
  std::tie(their_liveness_pipe, liveness_pipe_) = make_pipe();
  fcntl(log_pipe_.get(), F_SETFL, O_NONBLOCK);
  pid_ = start(their_log, their_liveness_pipe);
}

Outcome Subprocess::await(int descriptor, const Stopwatch& waited, double seconds) {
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

Outcome Subprocess::await_exit(double seconds) {
  for (const Stopwatch waited; !has_exited();) {
    throw_if_interrupted();
    if (waited.seconds() > seconds)
      return fail(Status::crashed, noun_ + " closed its connection, but did not exit");
    if (!read_log()) std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  end();
  return exited_well() ? Outcome{} : fail_by_exit();
}

Outcome Subprocess::fail_by_exit() {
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

Outcome Subprocess::fail(Status status, const std::string& reason) {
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

bool Subprocess::read_log() {
  std::array<char, 65536> bytes{};
  const ssize_t count = read(log_pipe_.get(), bytes.data(), bytes.size());
  if (count <= 0) return false;
  printed_bytes_ += count;
  log_tail_.append(bytes.data(), count);
  if (log_tail_.size() > log_bytes) log_tail_.erase(0, log_tail_.size() - log_bytes);
  return true;
}

void Subprocess::forget_output() {
  log_tail_.clear();
  printed_bytes_ = 0;
}

bool Subprocess::has_exited() const {
  siginfo_t info{};
  return pid_ == 0 || waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

void Subprocess::pause() {
  if (pid_ == 0 || std::exchange(paused_, true)) return;
  kill(-pid_, SIGSTOP);
  siginfo_t info{};
  waitid(P_PID, pid_, &info, WSTOPPED | WEXITED | WNOWAIT);
}

void Subprocess::resume() {
  if (pid_ != 0 && std::exchange(paused_, false)) kill(-pid_, SIGCONT);
}

void Subprocess::end() {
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
