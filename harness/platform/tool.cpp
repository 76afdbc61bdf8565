#include "harness/platform/tool.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include "harness/base/exit_status.h"
#include "harness/base/stopwatch.h"
#include "harness/platform/interrupt.h"
#include "harness/platform/process_start.h"
#include "harness/platform/shared_memory.h"

namespace pixbench {
namespace {

constexpr double tool_grace_s = 5;

int wait_for_tool(Invocation invocation, const Descriptor& log) {
  invocation.searches_path = true;
  // When this function ends, the pipe closes, which kills whatever the program has left running.
  const auto [theirs, ours] = make_pipe();
  const pid_t child = start_process(std::move(invocation), log, theirs);
  int status = 0;
  const auto has_ended = [&] { return waitpid(child, &status, WNOHANG) != 0; };
  try {
    for (std::chrono::microseconds pause{200}; !has_ended();
         pause = std::min<std::chrono::microseconds>(2 * pause, std::chrono::milliseconds(20))) {
      throw_if_interrupted();
      std::this_thread::sleep_for(pause);
    }
  } catch (const Interrupted&) {
    // A build tool that is asked to stop removes its half-written files, and git its locks.
    kill(-child, SIGTERM);
    for (const Stopwatch waited; !has_ended() && waited.seconds() < tool_grace_s;)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    throw;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : exit_status::after_signal + WTERMSIG(status);
}

Descriptor make_capture() {
  return Descriptor(checked(memfd_create("output", MFD_CLOEXEC), "making a file in memory"));
}

std::string captured_text(const Descriptor& capture) {
  std::string text(checked(lseek(capture.get(), 0, SEEK_END), "reading a program's output"), 0);
  text.resize(
      checked(pread(capture.get(), text.data(), text.size(), 0), "reading a program's output"));
  return text;
}

}  // namespace

ToolOutput run_tool(const std::vector<std::string>& arguments) {
  const Descriptor out = make_capture();
  const Descriptor err = make_capture();
  const int status = wait_for_tool({arguments, duplicate(out.get()), {STDOUT_FILENO}}, err);
  return {status, captured_text(out), captured_text(err)};
}

int run_logged(const std::vector<std::string>& arguments, const std::filesystem::path& folder,
               const std::filesystem::path& log) {
  const Descriptor file(
      checked(open(log.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666), log.c_str()));
  return wait_for_tool({.arguments = arguments, .folder = folder}, file);
}

std::string toolchain_variables() {
  std::string lines;
  for (const char* name : {"CC", "CXX", "CUDACXX", "CPPFLAGS", "CFLAGS", "CXXFLAGS", "CUDAFLAGS",
                           "LDFLAGS", "CMAKE_PREFIX_PATH", "Halide_ROOT"}) {
    if (const char* value = std::getenv(name)) lines += std::string(name) + "=" + value + "\n";
  }
  return lines + run_tool({"c++", "--version"}).out;
}

}  // namespace pixbench
