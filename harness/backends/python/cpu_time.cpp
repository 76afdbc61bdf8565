#include "harness/backends/python/cpu_time.h"

#include <sys/resource.h>

#include <filesystem>
#include <fstream>
#include <string>

namespace pixbench::python {
namespace {

/// This is how Linux numbers the clock of a thread. The C library offers it only for a `pthread_t`.
clockid_t clock_of_thread(unsigned thread) { return static_cast<clockid_t>(~thread << 3 | 6); }

void add_descendants(const std::string& process, std::vector<clockid_t>& clocks) {
  std::error_code gone;
  for (const auto& task : std::filesystem::directory_iterator("/proc/" + process + "/task", gone)) {
    std::ifstream children(task.path() / "children");
    for (pid_t child = 0; children >> child;) {
      if (clockid_t clock{}; clock_getcpuclockid(child, &clock) == 0) clocks.push_back(clock);
      add_descendants(std::to_string(child), clocks);
    }
  }
}

double seconds_of(const timespec& time) {
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

}  // namespace

void CpuTime::find_threads() {
  thread_clocks_.clear();
  descendant_clocks_.clear();
  add_descendants("self", descendant_clocks_);
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task"))
    thread_clocks_.push_back(clock_of_thread(std::stoul(entry.path().filename())));
}

double CpuTime::seconds() const {
  timespec own{};
  for (const clockid_t clock : thread_clocks_) clock_gettime(clock, &own);
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  double total = seconds_of(own) + seconds_of(children.ru_utime) + seconds_of(children.ru_stime);
  for (const clockid_t clock : descendant_clocks_) {
    if (timespec other{}; clock_gettime(clock, &other) == 0) total += seconds_of(other);
  }
  return total;
}

}  // namespace pixbench::python
