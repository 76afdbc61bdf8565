#pragma once

#include <cstddef>
#include <cstdint>

namespace pixbench {

inline constexpr std::int64_t line_bytes = 64;

/// Aligned cache lines that are to be read or written.
struct LineRun {
  std::byte* next;
  std::int64_t lines;
  /// Lines in each round.
  std::int64_t burst;
  bool written;
};

/// Moves one burst of each run in turn, `rounds` times. It advances `next` and reduces `lines`.
using LineMover = void(LineRun* runs, std::int64_t count, std::int64_t rounds,
                       bool streaming_stores);

}  // namespace pixbench
