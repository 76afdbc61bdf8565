// What the CUDA emulator counts in one call of a variant. These are counts, and never times.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pixbench {

struct TrafficCounts {
  std::int64_t launches = 0;
  /// Copies and fills that the call enqueues.
  std::int64_t copies = 0;
  /// The 32-byte sectors of each warp's requests, and the bytes of the copies and fills.
  std::int64_t global_bytes = 0;
  /// The passes that requests to shared memory need beyond the fewest possible.
  std::int64_t bank_conflicts = 0;
  /// Each thread's operation counts.
  std::int64_t atomics = 0;
  /// The atomics whose address an earlier lane of the same request has too.
  std::int64_t atomic_collisions = 0;
  /// Each block's `__syncthreads` counts once.
  std::int64_t barriers = 0;
  std::int64_t global_requests = 0;
  std::int64_t shared_requests = 0;

  void add(const TrafficCounts& other);
};

struct CountKind {
  const char* name;
  std::int64_t TrafficCounts::*member;
  /// Moving data to shared memory adds requests, so a gate does not judge those.
  bool is_gated = true;
};

inline constexpr std::array<CountKind, 9> count_kinds{
    {{"launches", &TrafficCounts::launches},
     {"copies", &TrafficCounts::copies},
     {"global_bytes", &TrafficCounts::global_bytes},
     {"bank_conflicts", &TrafficCounts::bank_conflicts},
     {"atomics", &TrafficCounts::atomics},
     {"atomic_collisions", &TrafficCounts::atomic_collisions},
     {"barriers", &TrafficCounts::barriers},
     {"global_requests", &TrafficCounts::global_requests, false},
     {"shared_requests", &TrafficCounts::shared_requests, false}}};

inline void TrafficCounts::add(const TrafficCounts& other) {
  for (const CountKind& kind : count_kinds) this->*kind.member += other.*kind.member;
}

/// What nvcc gave a kernel, and what follows from that for one shape of launch.
struct KernelResources {
  /// 90 stands for sm_90.
  int architecture = 0;
  int registers = 0;
  std::int64_t static_shared_bytes = 0;
  /// The share of a multiprocessor's threads that can be resident.
  double occupancy = 0;
};

/// The launches of one kernel with one size of block.
struct KernelTraffic {
  /// An address within the kernel, in the worker's file. It is 0 if the kernel touched no memory.
  std::uint64_t address = 0;
  int block_threads = 0;
  std::int64_t dynamic_shared_bytes = 0;
  std::int64_t blocks = 0;
  TrafficCounts counts;
  /// The driver adds these two.
  std::string name;
  std::optional<KernelResources> resources;

  [[nodiscard]] bool launches_like(const KernelTraffic& other) const {
    return address == other.address && block_threads == other.block_threads &&
           dynamic_shared_bytes == other.dynamic_shared_bytes;
  }
};

struct Traffic {
  /// The path of the worker's executable.
  std::string program;
  TrafficCounts total;
  std::vector<KernelTraffic> kernels;
};

/// Every report that shows counts says this.
inline constexpr const char* traffic_caveat =
    "These are counts under an emulator, and never times. They leave out caches, latency and "
    "arithmetic.";

}  // namespace pixbench
