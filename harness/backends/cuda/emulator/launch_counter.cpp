#include "harness/backends/cuda/emulator/launch_counter.h"

#include <algorithm>
#include <span>

#include <link.h>

#include "harness/backends/cuda/emulator/request_costs.h"

// The linker defines these.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" const char __executable_start[], __data_start[], _end[];
extern "C" [[gnu::weak]] const char __start_pixbench_constant[], __stop_pixbench_constant[];
// NOLINTEND(bugprone-reserved-identifier)

namespace pixbench::emulator {
namespace {

// With 32 lanes, this many events take 2 GB.
constexpr std::size_t most_events_in_lane = 4 << 20;
// The copies of a kernel's parameters lie this close to the counter.
constexpr std::size_t launching_stack_bytes = 64 << 10;

AddressRange range_between(const char* start, const char* end) {
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  return {first, reinterpret_cast<std::uintptr_t>(end) - first};
}

}  // namespace

LaunchCounter::LaunchCounter(std::vector<AddressRange> allocations)
    : allocations_(std::move(allocations)),
      constants_(range_between(__start_pixbench_constant, __stop_pixbench_constant)),
      launching_stack_{reinterpret_cast<std::uintptr_t>(this), launching_stack_bytes} {
  // The first object is the executable, whose thread-local storage holds the `__shared__` arrays.
  dl_iterate_phdr(
      [](dl_phdr_info* program, std::size_t /*size*/, void* context) {
        auto& self = *static_cast<LaunchCounter*>(context);
        self.load_address_ = program->dlpi_addr;
        for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
          if (segment.p_type == PT_TLS)
            self.static_shared_ = {reinterpret_cast<std::uintptr_t>(program->dlpi_tls_data),
                                   segment.p_memsz};
        }
        return 1;
      },
      this);
}

Space LaunchCounter::search_spaces(std::uintptr_t address) {
  const auto after =
      std::partition_point(allocations_.begin(), allocations_.end(),
                           [&](const AddressRange& each) { return each.start <= address; });
  if (after != allocations_.begin() && after[-1].holds(address)) {
    last_allocation_ = after[-1];
    return Space::global;
  }
  // A `__device__` variable is among the writable data, and a constant table before it.
  if (range_between(__data_start, _end).holds(address)) return Space::global;
  if (!range_between(__executable_start, __data_start).holds(address) && refusal_.empty()) {
    leave_lane();
    refusal_ = "a kernel accesses host memory, or memory past an allocation";
  }
  return Space::none;
}

void LaunchCounter::grow_and_append(const Event& event) {
  // The standard library's code may be a kernel file's instrumented copy.
  leave_lane();
  std::vector<Event>& events = events_[lane_ - traces_.data()];
  const std::size_t used = events.size();
  if (used >= most_events_in_lane) {
    refusal_ = "a thread takes over 4 million steps between two barriers; use a smaller size";
    return;
  }
  events.resize(std::max<std::size_t>(2 * used, 256));
  *lane_ = {events.data(), events.data() + used, events.data() + events.size(), lane_->path_hash};
  recording = this;
  append(event);
}

void LaunchCounter::count_warp() {
  if (refusal_.empty()) {
    replay_.replay(traces_, [this](const Event& access, std::span<LaneAddress> lanes) {
      kernel_address_ = access.site;
      count_request(access, lanes, counts_);
    });
  }
  for (LaneTrace& trace : traces_) trace = {trace.first, trace.first, trace.end};
}

void LaunchCounter::end_interval(bool at_barrier) {
  counts_.barriers += at_barrier ? 1 : 0;
  replay_.end_interval(at_barrier);
}

}  // namespace pixbench::emulator
