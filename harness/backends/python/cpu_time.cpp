#include "harness/backends/python/cpu_time.h"

#include <sys/resource.h>

#include <filesystem>
#include <string>

namespace pixbench::python {
namespace {

/// This is how Linux numbers the clock of a thread. The C library offers it only for a `pthread_t`.
clockid_t clock_of_thread(unsigned thread) { return static_cast<clockid_t>(~thread << 3 | 6); }

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

}  // namespace

void CpuTime::find_threads() {
  thread_clocks_.clear();
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/task"))
    thread_clocks_.push_back(clock_of_thread(std::stoul(entry.path().filename())));
}

double CpuTime::seconds() const {
  timespec own{};
  for (const clockid_t clock : thread_clocks_) clock_gettime(clock, &own);
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  return static_cast<double>(own.tv_sec) + 1e-9 * static_cast<double>(own.tv_nsec) +
         seconds_of(children.ru_utime) + seconds_of(children.ru_stime);
}

}  // namespace pixbench::python
