#pragma once

namespace pixbench::exit_status {

inline constexpr int fine = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int inconclusive = 3;
inline constexpr int all_skipped = 77;
inline constexpr int after_signal = 128;

}  // namespace pixbench::exit_status
