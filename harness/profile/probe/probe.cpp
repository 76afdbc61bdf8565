// The library that the driver preloads into a program that it profiles. It samples each thread with
// a timer signal where perf_event_open is forbidden, and it reports when Google Benchmark's clock
// runs. It only copies registers and stacks, which the driver unwinds.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <ctime>

#include <pthread.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <ucontext.h>

#include "harness/profile/probe/records.h"

namespace pixbench::probe {
namespace {

// Unlike SIGPROF, this signal is harmless to a program that has reset its handlers.
constexpr int timer_signal = SIGURG;
// Programs expect to get the low descriptors themselves.
constexpr int lowest_descriptor = 200;
constexpr std::int64_t ns_per_s = 1'000'000'000;

Settings* settings = nullptr;
int records = -1;
pthread_key_t timer_key;

struct ThreadState {
  timer_t timer;
  std::uint64_t stack_low;
  std::uint64_t stack_high;
  std::int64_t cpu_ns;
  /// This is 0 unless Google Benchmark's clock is running.
  std::int64_t span_start_ns;
  std::int64_t page_faults;
};
thread_local ThreadState this_thread;

template <class Function>
Function* next_definition(Function* /*ours*/, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

int read_clock(clockid_t clock, timespec* time) {
  static const auto next = next_definition(&clock_gettime, "clock_gettime");
  return next(clock, time);
}

std::int64_t now_ns(clockid_t clock) {
  timespec time{};
  read_clock(clock, &time);
  return time.tv_sec * ns_per_s + time.tv_nsec;
}

/// A single write to a file in append mode is atomic, so threads need no lock.
void append(Record record, std::uint64_t stack) {
  record.process = getpid();
  record.thread = gettid();
  const std::array<iovec, 2> parts{
      {{&record, sizeof record}, {reinterpret_cast<void*>(stack), record.stack_bytes}}};
  // AddressSanitizer's `writev` would abort on reading the gaps that it leaves in the stack.
  syscall(SYS_writev, records, parts.data(), parts.size());
}

Registers registers_of(const mcontext_t& context) {
  Registers registers{};
#if defined(__x86_64__)
  constexpr std::array order{REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
                             REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
                             REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  for (std::size_t i = 0; i < order.size(); ++i) registers[i] = context.gregs[order[i]];
#else
  std::copy_n(context.regs, stack_pointer_register, registers.begin());
  registers[stack_pointer_register] = context.sp;
  registers.back() = context.pc;
#endif
  return registers;
}

void take_sample(int /*signal*/, siginfo_t* /*info*/, void* context) {
  const int saved_errno = errno;
  const std::int64_t cpu_ns = now_ns(CLOCK_THREAD_CPUTIME_ID);
  Record sample{.duration_ns = cpu_ns - this_thread.cpu_ns,
                .end_ns = now_ns(CLOCK_MONOTONIC),
                .registers = registers_of(static_cast<ucontext_t*>(context)->uc_mcontext)};
  this_thread.cpu_ns = cpu_ns;
  // A thread that sleeps has run only for the signal itself.
  if (settings->is_recording && sample.duration_ns > settings->period_ns / 8) {
    const std::uint64_t top = sample.registers[stack_pointer_register];
    if (top >= this_thread.stack_low && top < this_thread.stack_high)
      sample.stack_bytes = std::min(this_thread.stack_high - top, sampled_stack_bytes);
    append(sample, top);
  }
  errno = saved_errno;
}

/// The timer follows the monotonic clock, since one on CPU time fires only at the kernel's ticks.
void start_timer() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void* low = nullptr;
    std::size_t bytes = 0;
    pthread_attr_getstack(&attributes, &low, &bytes);
    pthread_attr_destroy(&attributes);
    this_thread.stack_low = reinterpret_cast<std::uint64_t>(low);
    this_thread.stack_high = this_thread.stack_low + bytes;
  }
  sigevent event{.sigev_signo = timer_signal, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  if (timer_create(CLOCK_MONOTONIC, &event, &this_thread.timer) != 0) {
    settings->timer_error = errno;
    return;
  }
  pthread_setspecific(timer_key, &this_thread);
  // A thread that lives for less than a period then has a fair chance of being sampled.
  const std::int64_t first_ns = 1 + now_ns(CLOCK_MONOTONIC) * 7919 % settings->period_ns;
  this_thread.cpu_ns = now_ns(CLOCK_THREAD_CPUTIME_ID) - (settings->period_ns - first_ns);
  const itimerspec times{{0, settings->period_ns}, {0, first_ns}};
  if (timer_settime(this_thread.timer, 0, &times, nullptr) != 0) settings->timer_error = errno;
}

/// Another library's constructor may start a thread before the probe's has run.
[[gnu::constructor]] void connect() {
  const char* path = std::getenv(file_variable);
  if (settings != nullptr || path == nullptr) return;
  const int file = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
  if (file < 0) return;
  records = fcntl(file, F_DUPFD_CLOEXEC, lowest_descriptor);
  close(file);
  void* page = mmap(nullptr, settings_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, records, 0);
  if (page == MAP_FAILED) return;
  settings = static_cast<Settings*>(page);
  settings->is_loaded = true;
  if (settings->period_ns == 0) return;

  struct sigaction action {};
  action.sa_sigaction = take_sample;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(timer_signal, &action, nullptr);
  pthread_key_create(&timer_key, [](void* /*state*/) { timer_delete(this_thread.timer); });
  start_timer();
}

bool has_timers() {
  connect();
  return settings != nullptr && settings->period_ns != 0;
}

std::int64_t page_faults() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt + usage.ru_majflt;
}

/// Google Benchmark reads a CPU clock once when a thread starts its timer, and once when it stops.
void start_or_end_span() {
  if (this_thread.span_start_ns == 0) {
    this_thread.page_faults = page_faults();
    this_thread.span_start_ns = now_ns(CLOCK_MONOTONIC);
    return;
  }
  const std::int64_t end_ns = now_ns(CLOCK_MONOTONIC);
  append({.is_span = true,
          .duration_ns = end_ns - this_thread.span_start_ns,
          .end_ns = end_ns,
          .page_faults = page_faults() - this_thread.page_faults},
         0);
  this_thread.span_start_ns = 0;
}

/// A signal would end a sleep early, and so shorten the call.
template <class Sleep>
int without_signal(Sleep sleep) {
  sigset_t blocked{};
  sigset_t before{};
  sigaddset(&blocked, timer_signal);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  const int result = sleep();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return result;
}

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
};

void* run_thread(void* allocated) {
  const ThreadStart start = *static_cast<ThreadStart*>(allocated);
  std::free(allocated);
  start_timer();
  return start.function(start.argument);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                              void* (*function)(void*), void* argument) noexcept {
  static const auto next = next_definition(&::pthread_create, "pthread_create");
  if (!has_timers()) return next(thread, attributes, function, argument);
  auto* start = static_cast<ThreadStart*>(std::malloc(sizeof(ThreadStart)));
  if (start == nullptr) return EAGAIN;
  *start = {function, argument};
  const int error = next(thread, attributes, run_thread, start);
  if (error != 0) std::free(start);
  return error;
}

extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  if ((clock == CLOCK_THREAD_CPUTIME_ID || clock == CLOCK_PROCESS_CPUTIME_ID) &&
      settings != nullptr && settings->reports_spans)
    start_or_end_span();
  return read_clock(clock, time);
}

extern "C" int nanosleep(const timespec* time, timespec* left) {
  static const auto next = next_definition(&::nanosleep, "nanosleep");
  return without_signal([&] { return next(time, left); });
}

extern "C" int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  static const auto next = next_definition(&::clock_nanosleep, "clock_nanosleep");
  return without_signal([&] { return next(clock, flags, time, left); });
}

extern "C" int usleep(useconds_t time) {
  static const auto next = next_definition(&::usleep, "usleep");
  return without_signal([&] { return next(time); });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace pixbench::probe
