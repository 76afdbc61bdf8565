// Counts the traffic of one launch. The host compiler's instrumentation reports each basic block
// and each access of a thread, and the scheduler says which lane is running.

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <pixbench_emulator/threads.h>

#include "harness/backends/cuda/emulator/warp_replay.h"
#include "harness/model/traffic.h"

namespace pixbench::emulator {

inline constexpr std::size_t thread_stack_bytes = 128 << 10;

struct AddressRange {
  std::uintptr_t start = 0;
  std::size_t bytes = 0;

  [[nodiscard]] bool holds(std::uintptr_t address) const { return address - start < bytes; }
};

class LaunchCounter {
 public:
  /// `allocations` are the device's, in the order of their addresses. The object must lie on the
  /// stack of the launching thread.
  explicit LaunchCounter(std::vector<AddressRange> allocations);

  void set_dynamic_shared(const void* start, std::size_t bytes) {
    dynamic_shared_ = {reinterpret_cast<std::uintptr_t>(start), bytes};
  }

  void enter_lane(int lane) {
    lane_ = &traces_[lane];
    recording = this;
  }
  static void leave_lane() { recording = nullptr; }

  /// Call this when all lanes of a warp have reached a barrier, or the kernel's end.
  void count_warp();
  /// Call this when all warps of a block have.
  void end_interval(bool at_barrier);

  /// `code` is the place in the kernel.
  void note_block(const void* code) { append({0, site_of(code), Space::none, 0, false}); }
  void note_access(const void* code, const void* data, unsigned bytes, bool is_atomic = false) {
    const auto address = reinterpret_cast<std::uintptr_t>(data);
    if (const Space space = space_of(address); space != Space::none)
      append({address, site_of(code), space, static_cast<std::uint8_t>(bytes), is_atomic});
  }

  [[nodiscard]] bool is_uncounted(const void* data) {
    return space_of(reinterpret_cast<std::uintptr_t>(data)) == Space::none;
  }

  [[nodiscard]] const TrafficCounts& counts() const { return counts_; }
  /// Returns an address within the kernel, in the worker's file, or 0.
  [[nodiscard]] std::uint64_t kernel_address() const { return kernel_address_; }
  /// Returns why the counts are not to be trusted, or an empty string.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  /// This is null unless a kernel's thread is running and is being counted.
  static inline LaunchCounter* recording = nullptr;

 private:
  [[nodiscard]] std::uint32_t site_of(const void* code) const {
    return reinterpret_cast<std::uintptr_t>(code) - load_address_;
  }

  Space space_of(std::uintptr_t address) {
    if (dynamic_shared_.holds(address) || static_shared_.holds(address)) return Space::shared;
    // A thread's local variables and a kernel's parameters are in registers or in constant memory.
    if (address - reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) <
            thread_stack_bytes ||
        constants_.holds(address) || launching_stack_.holds(address))
      return Space::none;
    return last_allocation_.holds(address) ? Space::global : search_spaces(address);
  }
  Space search_spaces(std::uintptr_t address);

  void append(const Event& event) {
    if (lane_->next == lane_->end) return grow_and_append(event);
    *lane_->next++ = event;
    lane_->path_hash =
        (lane_->path_hash + event.site) * 0x9e37'79b9'7f4a'7c15 + (lane_->path_hash >> 61);
  }
  void grow_and_append(const Event& event);

  std::vector<AddressRange> allocations_;
  AddressRange last_allocation_, dynamic_shared_, static_shared_, constants_, launching_stack_;
  std::uintptr_t load_address_ = 0;
  std::array<LaneTrace, warp_lanes> traces_;
  std::array<std::vector<Event>, warp_lanes> events_;
  LaneTrace* lane_ = nullptr;
  WarpReplay replay_;
  TrafficCounts counts_{.launches = 1};
  std::uint64_t kernel_address_ = 0;
  std::string refusal_;
};

}  // namespace pixbench::emulator
