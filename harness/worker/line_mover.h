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

/// Goes round the runs `rounds` times, using them up.
using LineMover = void(LineRun* runs, std::int64_t count, std::int64_t rounds,
                       bool streaming_stores);

LineMover move_lines_avx512;
LineMover move_lines_avx2;
LineMover move_lines_baseline;

}  // namespace pixbench
