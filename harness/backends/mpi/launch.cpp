#include "harness/backends/mpi/launch.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <variant>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "harness/base/exit_status.h"
#include "harness/platform/process_start.h"

namespace pixbench::mpi {
namespace {

constexpr int exit_timeout_ms = 3000;

// A signal handler reads these.
std::atomic<pid_t> launcher_pid = 0;
std::atomic<int> launcher_socket = -1;
std::atomic<bool> is_idle = false;

/// Ranks that outlive their launcher become children of a worker, so this waits for them too.
bool await_children(int& launcher_status) {
  for (int waited_ms = 0; waited_ms < exit_timeout_ms;) {
    int status = 0;
    const pid_t ended = waitpid(-1, &status, WNOHANG);
    if (ended < 0) return true;
    if (ended == launcher_pid) launcher_status = status;
    if (ended == 0) waited_ms += 1 + poll(nullptr, 0, 1);
  }
  return false;
}

/// SIGKILL would leave files in /dev/shm and, under Slurm, running ranks. So this first asks the
/// job to exit if `ends_by_itself`, then sends SIGTERM, and only then SIGKILL. Returns the
/// launcher's wait status.
int stop_job(bool ends_by_itself) {
  int status = 0;
  if (launcher_pid == 0) return status;
  if (ends_by_itself) send(launcher_socket, "\n", 1, MSG_NOSIGNAL | MSG_DONTWAIT);
  bool ended = ends_by_itself && await_children(status);
  for (const int signal : {SIGTERM, SIGKILL}) {
    if (ended) break;
    kill(-launcher_pid, signal);
    ended = await_children(status);
  }
  launcher_pid = 0;
  return status;
}

void stop_and_exit(int signal) {
  stop_job(is_idle);
  _exit(exit_status::after_signal + signal);
}

std::vector<std::string> command_for(std::vector<std::string> words, int ranks) {
  if (words.empty()) words = {"mpirun"};
  const std::vector<std::string> typed = words;
  for (std::string& word : words) boost::replace_all(word, "{ranks}", std::to_string(ranks));
  if (words == typed) words.insert(words.end(), {"-n", std::to_string(ranks)});
  words.insert(words.end(), {std::filesystem::canonical("/proc/self/exe"), rank_flag});
  return words;
}

/// By default, Open MPI refuses to run as root (usual in containers) or with more ranks than cores.
/// It also binds all of a rank's threads to one core regardless of `--cpus`, and takes seconds to
/// stop a job. Variables that the user has set are kept.
void set_launcher_defaults() {
  for (const auto& [name, value] : {std::pair("OMPI_ALLOW_RUN_AS_ROOT", "1"),
                                    {"OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"},
                                    {"OMPI_MCA_rmaps_base_oversubscribe", "1"},
                                    {"PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"},
                                    {"OMPI_MCA_hwloc_base_binding_policy", "none"},
                                    {"PRTE_MCA_hwloc_default_binding_policy", "none"},
                                    {"OMPI_MCA_odls_base_sigkill_timeout", "0"}})
    setenv(name, value, 0);
}

}  // namespace

Launch::Launch(const std::vector<std::string>& launcher, int ranks) {
  std::vector<std::string> words = command_for(launcher, ranks);
  program_ = words.front();
  set_launcher_defaults();

  auto [ours, theirs] = make_socket_pair();
  launcher_socket = ours.get();
  channel_.emplace(std::move(ours));
  // The launcher must never get SIGKILL first, because it needs time to stop its ranks.
  launcher_pid = start_process({.arguments = std::move(words),
                                .file = std::move(theirs),
                                .file_numbers = {STDIN_FILENO, STDOUT_FILENO},
                                .searches_path = true,
                                .parent_death_signal = SIGTERM});
  is_idle = false;
  for (const int signal : {SIGTERM, SIGINT}) std::signal(signal, stop_and_exit);
}

Launch::~Launch() { stop_job(is_idle); }

bool Launch::has_ended() { return launcher_pid == 0; }

Reply Launch::ask(const Request& request) {
  is_idle = false;
  for (bool open = channel_->send(encode(request)); open; open = channel_->receive()) {
    while (const std::optional<std::string> line = channel_->take_line()) {
      if (const std::size_t mark = line->find(reply_mark); mark != std::string::npos) {
        is_idle = true;
        return decode_reply(line->substr(mark + reply_mark.size()));
      }
      fmt::print(stderr, "{}\n", *line);
    }
  }
  const int status = stop_job(true);
  if (WIFSIGNALED(status))
    return {{Status::crashed, fmt::format("the launcher {} died of signal {} ({})", program_,
                                          WTERMSIG(status), strsignal(WTERMSIG(status)))}};
  const bool was_starting = std::holds_alternative<PrepareRequest>(request);
  if (WEXITSTATUS(status) == could_not_start && was_starting)
    return {
        Outcome::skip(fmt::format("the launcher {}, or a program that it needs, was not found; "
                                  "install it, or name another with --launcher",
                                  program_))};
  return {
      {Status::crashed,
       fmt::format("the job ended: {} exited with status {}{}", program_, WEXITSTATUS(status),
                   was_starting ? "; it must start the ranks, and pass its standard input to rank 0"
                                : "")}};
}

}  // namespace pixbench::mpi
