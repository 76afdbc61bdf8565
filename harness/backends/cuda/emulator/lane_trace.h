// What one thread did between two barriers.

#pragma once

#include <cstdint>
#include <span>

namespace pixbench::emulator {

enum class Space : std::uint8_t { none, global, shared };

/// The start of a basic block, or an access to memory.
struct Event {
  std::uint64_t address;
  /// The place in the code, as an address in the worker's file.
  std::uint32_t site;
  /// This is `none` for a basic block.
  Space space;
  std::uint8_t bytes;
  bool is_atomic;
};

struct LaneTrace {
  Event* first = nullptr;
  Event* next = nullptr;
  Event* end = nullptr;
  /// Lanes that took the same path have the same hash of their sites.
  std::uint64_t path_hash = 0;

  [[nodiscard]] std::span<const Event> events() const { return {first, next}; }
};

}  // namespace pixbench::emulator
