#include "harness/profile/perf_events.h"

#include <sys/ioctl.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <ctime>
#include <numeric>

#include <fmt/format.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "harness/platform/host.h"

namespace pixbench {
namespace {

constexpr std::size_t largest_ring_bytes = 4 << 20;
constexpr std::size_t smallest_ring_bytes = 128 << 10;
constexpr std::size_t all_rings_bytes = 128 << 20;

/// Returns the kernel's number for each element of `Registers`.
std::array<int, register_count> perf_register_numbers() {
#if defined(__x86_64__)
  return {0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 8};
#else
  std::array<int, register_count> numbers{};
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
#endif
}

std::uint64_t perf_register_mask() {
  std::uint64_t mask = 0;
  for (const int number : perf_register_numbers()) mask |= std::uint64_t{1} << number;
  return mask;
}

Descriptor open_event(perf_event_attr attributes, int thread, int cpu) {
  attributes.size = sizeof attributes;
  attributes.inherit = 1;
  attributes.exclude_hv = 1;
  return Descriptor(static_cast<int>(
      syscall(SYS_perf_event_open, &attributes, thread, cpu, -1, PERF_FLAG_FD_CLOEXEC)));
}

/// The fields of a sample's record, as `sampling_attributes` asks for them.
struct PerfSampleRecord {
  perf_event_header header;
  std::uint32_t process;
  std::uint32_t thread;
  std::uint64_t time_ns;
  std::uint64_t register_abi;
  Registers registers;
  /// The stack follows, and then the number of its bytes that are valid.
  std::uint64_t stack_bytes;
};

struct PerfLossRecord {
  perf_event_header header;
  std::uint64_t event;
  std::uint64_t lost;
};

perf_event_attr sampling_attributes(std::int64_t period_ns, std::size_t ring_bytes) {
  perf_event_attr attributes{};
  attributes.type = PERF_TYPE_SOFTWARE;
  attributes.config = PERF_COUNT_SW_CPU_CLOCK;
  attributes.sample_period = period_ns;
  attributes.sample_type =
      PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  attributes.sample_regs_user = perf_register_mask();
  attributes.sample_stack_user = sampled_stack_bytes;
  attributes.disabled = 1;
  attributes.use_clockid = 1;
  attributes.clockid = CLOCK_MONOTONIC;
  attributes.watermark = 1;
  attributes.wakeup_watermark = ring_bytes / 4 * 3;
  return attributes;
}

}  // namespace

/// The buffer into which the kernel writes the samples of one CPU.
class PerfSampling::Ring {
 public:
  Ring(int event, std::size_t bytes)
      : event_(event),
        bytes_(bytes),
        pages_(mmap(nullptr, bytes + getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, event, 0)) {
    checked(pages_ == MAP_FAILED ? -1 : 0, "mapping its buffer");
  }
  Ring(const Ring&) = delete;
  Ring& operator=(const Ring&) = delete;
  ~Ring() { munmap(pages_, bytes_ + getpagesize()); }

  [[nodiscard]] int event() const { return event_; }

  void drain(Recording& recording, std::int64_t period_ns) const {
    auto& control = *static_cast<perf_event_mmap_page*>(pages_);
    const std::uint64_t head = std::atomic_ref(control.data_head).load(std::memory_order_acquire);
    for (std::uint64_t at = control.data_tail; at < head;) {
      const auto header = value_at<perf_event_header>(at);
      if (header.type == PERF_RECORD_LOST)
        recording.lost += static_cast<std::int64_t>(value_at<PerfLossRecord>(at).lost);
      if (header.type == PERF_RECORD_SAMPLE && header.size > sizeof(PerfSampleRecord))
        recording.samples.push_back(sample_at(at, period_ns));
      at += header.size;
    }
    std::atomic_ref(control.data_tail).store(head, std::memory_order_release);
  }

 private:
  void copy(std::uint64_t at, void* into, std::size_t count) const {
    const char* data = static_cast<const char*>(pages_) + getpagesize();
    const std::size_t before_end = std::min(count, bytes_ - at % bytes_);
    std::memcpy(into, data + at % bytes_, before_end);
    std::memcpy(static_cast<char*>(into) + before_end, data, count - before_end);
  }

  template <class T>
  [[nodiscard]] T value_at(std::uint64_t at) const {
    T value;
    copy(at, &value, sizeof value);
    return value;
  }

  [[nodiscard]] RawSample sample_at(std::uint64_t at, std::int64_t period_ns) const {
    const auto record = value_at<PerfSampleRecord>(at);
    RawSample sample{
        static_cast<std::int64_t>(record.time_ns), period_ns, static_cast<int>(record.process),
        static_cast<int>(record.thread),
        (record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL};
    // The record has the registers in the order of the kernel's numbers.
    const auto numbers = perf_register_numbers();
    const std::uint64_t mask = perf_register_mask();
    for (std::size_t i = 0; i < register_count; ++i) {
      sample.registers[i] =
          record.registers[std::popcount(mask & ((std::uint64_t{1} << numbers[i]) - 1))];
    }
    const std::uint64_t stack = at + sizeof record;
    sample.stack.resize(
        std::min(record.stack_bytes, value_at<std::uint64_t>(stack + record.stack_bytes)));
    copy(stack, sample.stack.data(), sample.stack.size());
    return sample;
  }

  int event_;
  std::size_t bytes_;
  void* pages_;
};

PerfSampling::PerfSampling(const std::vector<int>& threads, std::int64_t period_ns)
    : period_ns_(period_ns) {
  // A user may lock only so much memory. Two of these objects must fit, one for each side of a
  // gate.
  std::size_t ring_bytes = std::clamp(std::bit_floor(all_rings_bytes / allowed_cpus().size()),
                                      smallest_ring_bytes, largest_ring_bytes);
  for (bool has_fitted = false;; ring_bytes /= 2) {
    try {
      open_events(threads, ring_bytes);
      if (ring_bytes == smallest_ring_bytes || std::exchange(has_fitted, true)) return;
    } catch (const std::system_error& error) {
      if (ring_bytes == smallest_ring_bytes)
        throw CannotProfile(fmt::format("perf_event_open failed in {}", error.what()));
    }
  }
}

PerfSampling::~PerfSampling() = default;

/// The kernel lets an event follow new threads only if it is bound to one CPU.
void PerfSampling::open_events(const std::vector<int>& threads, std::size_t ring_bytes) {
  rings_.clear();
  events_.clear();
  for (const int cpu : allowed_cpus()) {
    const Ring* ring = nullptr;
    for (const int thread : threads) {
      perf_event_attr attributes = sampling_attributes(period_ns_, ring_bytes);
      attributes.exclude_kernel = sees_kernel_ ? 0 : 1;
      Descriptor event = open_event(attributes, thread, cpu);
      if (event.get() < 0 && errno == EACCES && std::exchange(sees_kernel_, false)) {
        attributes.exclude_kernel = 1;
        event = open_event(attributes, thread, cpu);
      }
      if (event.get() < 0 && errno == ESRCH) continue;
      if (event.get() < 0)
        throw CannotProfile(fmt::format("perf_event_open failed: {}", std::strerror(errno)));
      if (ring == nullptr) {
        ring = rings_.emplace_back(std::make_unique<Ring>(event.get(), ring_bytes)).get();
      } else {
        checked(ioctl(event.get(), PERF_EVENT_IOC_SET_OUTPUT, ring->event()), "sharing its buffer");
      }
      events_.push_back(std::move(event));
    }
  }
}

void PerfSampling::enable(bool enabled) const {
  for (const Descriptor& event : events_)
    ioctl(event.get(), enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

std::vector<pollfd> PerfSampling::buffers() const {
  std::vector<pollfd> sources;
  sources.reserve(rings_.size());
  for (const auto& ring : rings_) sources.push_back({ring->event(), POLLIN, 0});
  return sources;
}

void PerfSampling::drain(Recording& recording) const {
  for (const auto& ring : rings_) ring->drain(recording, period_ns_);
}

std::vector<CounterKind> hardware_counter_kinds() {
  return {{"instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
          {"cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
          {"cache_misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES}};
}

PerfCounters::PerfCounters(const std::vector<int>& threads, const std::vector<CounterKind>& kinds) {
  for (const CounterKind& kind : kinds) {
    perf_event_attr attributes{};
    attributes.type = kind.type;
    attributes.config = kind.config;
    attributes.exclude_kernel = 1;
    attributes.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    for (const int thread : threads) {
      if (Descriptor event = open_event(attributes, thread, -1); event.get() >= 0)
        events_.emplace(kind.name, std::move(event));
    }
  }
}

std::map<std::string, double> PerfCounters::totals() const {
  std::map<std::string, double> totals;
  for (const auto& [name, event] : events_) {
    struct {
      std::uint64_t count, enabled_ns, running_ns;
    } reading{};
    if (read(event.get(), &reading, sizeof reading) == sizeof reading && reading.running_ns > 0)
      totals[name] += static_cast<double>(reading.count) * static_cast<double>(reading.enabled_ns) /
                      static_cast<double>(reading.running_ns);
  }
  return totals;
}

}  // namespace pixbench
