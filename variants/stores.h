// How a memory-bound kernel writes its outputs.

#pragma once

#include <algorithm>
#include <cstdint>

#include "variants/highway_support.h"

namespace pixbench {

/// Whether every row starts a cache line.
inline bool has_aligned_rows(const ConstView& view) {
  const std::int64_t pixels_per_line = cache_line_bytes / pixel_bytes(view.type);
  return reinterpret_cast<std::uintptr_t>(view.data) % cache_line_bytes == 0 &&
         view.row_stride % pixels_per_line == 0 && view.plane_stride % pixels_per_line == 0;
}

/// Streaming stores spare reading an output before it is written, but leave it in no cache. They
/// pay once it is well past a core's own caches.
inline bool is_worth_streaming(std::int64_t output_bytes) { return output_bytes >= 6 << 20; }

enum class Stores { cached, prefetched, streamed };

inline Stores stores_for(Outputs outputs) {
  std::int64_t bytes = 0;
  for (const View& output : outputs) bytes += output.shape().bytes();
  // With the input, that fits the second-level cache of most cores.
  if (bytes <= 512 << 10) return Stores::cached;
  const bool aligned = std::all_of(outputs.begin(), outputs.end(), has_aligned_rows);
  return aligned && is_worth_streaming(bytes) ? Stores::streamed : Stores::prefetched;
}

}  // namespace pixbench
