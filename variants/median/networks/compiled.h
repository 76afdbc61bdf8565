#pragma once

// The names of the networks that the build writes out as code. A kernel includes
// "median_networks.inc" where its values' `lesser` and `greater` and the macro PIXBENCH_NETWORK are
// known. Those get a third argument where the other of the two is at hand. That gives it
// `run_network(name, input, output)`, which calls `input(i)` for each value that it needs, and
// `output(i, value)` for each result.

namespace pixbench::networks {

/// Longer code overflows the cache of decoded instructions, and is then no faster than a program.
inline constexpr int largest_compiled_radius = 6;

/// The tile for a CPU. Small radii are also compiled for 2, which suits a GPU thread.
constexpr int windows_for(int radius) { return radius == 1 ? 2 : 4; }
inline constexpr int largest_radius_with_two_windows = 3;

/// The parts of a `LineTile`.
template <int Radius>
struct SortLine {};
template <int Radius>
struct MergeLines {};
template <int Radius, int Windows>
struct FinishTile {};

/// By its place in `step_kinds`.
template <int Kind>
struct RunStep {};

}  // namespace pixbench::networks
