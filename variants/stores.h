// How a memory-bound kernel writes its outputs.

#pragma once

#include <cstdint>
#include <string>

#include "variants/highway_support.h"

namespace pixbench {

/// Whether every row starts a cache line.
inline bool has_aligned_rows(const ConstView& view) {
  const std::int64_t pixels_per_line = cache_line_bytes / pixel_bytes(view.type);
  return reinterpret_cast<std::uintptr_t>(view.data) % cache_line_bytes == 0 &&
         view.row_stride % pixels_per_line == 0 && view.plane_stride % pixels_per_line == 0;
}

/// Whether rows without padding would all start a cache line.
inline bool has_whole_lines(const Shape& image) {
  return image.width * pixel_bytes(image.type) % cache_line_bytes == 0;
}

/// Returns the number of pixels before the first one that starts a cache line.
template <class T>
std::int64_t pixels_before_line(const T* row) {
  return static_cast<std::int64_t>(-reinterpret_cast<std::uintptr_t>(row) % cache_line_bytes /
                                   sizeof(T));
}

/// Streaming stores spare reading an output before it is written, but leave it in no cache. They
/// pay once it is well past a core's own caches.
inline bool is_worth_streaming(std::int64_t output_bytes) { return output_bytes >= 6 << 20; }

/// A kernel that streams to several rows or images writes this many cache lines to one before it
/// turns to the next. With four lines or fewer, a Zen 3 reaches only half its bandwidth.
inline constexpr int streamed_burst_lines = 16;

enum class Stores { cached, prefetched, streamed };

inline Knob stores_knob(const std::string& limits = "") {
  return {"stores",
          {"cached", "prefetched", "streamed"},
          "plain stores, plain stores to lines that were prefetched, or streaming stores" + limits};
}

/// For a kernel that has much arithmetic to hide its stores behind, and so prefetches none.
inline Knob streaming_knob() {
  return {"stores", {"cached", "streamed"}, "plain stores, or streaming stores to aligned rows"};
}

/// For a kernel that keeps a ring of rows, and streams its output.
inline Knob strip_width_knob() {
  return {"strip_width", {512, 2048, 8192}, "the most output pixels across a ring of rows"};
}

inline Stores stores_named(const std::string& name) {
  if (name == "streamed") return Stores::streamed;
  return name == "prefetched" ? Stores::prefetched : Stores::cached;
}

/// Returns the default of `stores_knob`.
inline std::string usual_stores(const Shapes& shapes, const Context& context) {
  std::int64_t bytes = 0;
  for (const Shape& output : shapes.outputs) bytes += output.bytes();
  if (bytes + shapes.inputs[0].bytes() <= context.caches().second_level_bytes) return "cached";
  return is_worth_streaming(bytes) ? "streamed" : "prefetched";
}

/// Reads `streaming_knob`.
inline bool wants_streaming(const Shape& output, Context& context) {
  return context.knob("stores", is_worth_streaming(output.bytes()) ? "streamed" : "cached") ==
         "streamed";
}

}  // namespace pixbench
