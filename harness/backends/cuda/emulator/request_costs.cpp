#include "harness/backends/cuda/emulator/request_costs.h"

#include <algorithm>
#include <array>
#include <bit>

#include <pixbench_emulator/threads.h>

namespace pixbench::emulator {
namespace {

constexpr std::int64_t sector_bytes = 32;
constexpr int bank_count = 32;
constexpr unsigned bank_bytes = 4;

/// `lanes` must be in the order of their addresses.
std::int64_t distinct_units(std::span<const LaneAddress> lanes, std::uint64_t unit_bytes) {
  std::int64_t count = 1;
  for (std::size_t i = 1; i < lanes.size(); ++i)
    count += (lanes[i].address ^ lanes[i - 1].address) >= unit_bytes ? 1 : 0;
  return count;
}

/// The banks serve 128 bytes in a pass, so wide accesses go by half or quarter warps. Lanes that
/// name the same word share a pass.
std::int64_t bank_conflicts(std::span<const LaneAddress> lanes, unsigned bytes) {
  const int unit_bits = std::countr_zero(std::max(bytes, bank_bytes));
  const int width_bits = unit_bits - std::countr_zero(bank_bytes);
  const unsigned units_per_pass = bank_count >> width_bits;
  // A slot is one bank in one part of the warp. Each has a list of its distinct units.
  std::array<std::uint8_t, bank_count> sizes{};
  std::array<std::array<std::uint64_t, warp_lanes>, bank_count> units;  // NOLINT(*-member-init)
  bool has_conflict = false;
  for (const auto [lane, address] : lanes) {
    const std::uint64_t unit = address >> unit_bits;
    const std::size_t slot = (lane & -units_per_pass) | (unit & (units_per_pass - 1));
    std::uint8_t place = 0;
    while (place < sizes[slot] && units[slot][place] != unit) ++place;
    if (place == sizes[slot]) units[slot][sizes[slot]++] = unit;
    has_conflict |= place > 0;
  }
  std::int64_t conflicts = 0;
  for (const auto* part = sizes.begin(); has_conflict && part != sizes.end();
       part += units_per_pass)
    conflicts += std::max(0, *std::max_element(part, part + units_per_pass) - 1);
  return conflicts;
}

}  // namespace

void count_request(const Event& access, std::span<LaneAddress> lanes, TrafficCounts& counts) {
  if (access.space == Space::shared) {
    ++counts.shared_requests;
    counts.bank_conflicts += bank_conflicts(lanes, access.bytes);
    if (!access.is_atomic) return;
  }
  const auto by_address = [](const LaneAddress& a, const LaneAddress& b) {
    return a.address < b.address;
  };
  if (!std::is_sorted(lanes.begin(), lanes.end(), by_address))
    std::sort(lanes.begin(), lanes.end(), by_address);
  if (access.space == Space::global) {
    ++counts.global_requests;
    counts.global_bytes += sector_bytes * distinct_units(lanes, sector_bytes);
  }
  if (access.is_atomic) {
    counts.atomics += std::ssize(lanes);
    counts.atomic_collisions += std::ssize(lanes) - distinct_units(lanes, 1);
  }
}

}  // namespace pixbench::emulator
