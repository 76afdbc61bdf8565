#pragma once

// Tag types that name the networks which the build generates as code.
//
// A kernel defines `lesser` and `greater` for its value type, and the macro PIXBENCH_NETWORK, and
// then includes "median_networks.inc". If the opposite result for the same two values is already
// known, `lesser` and `greater` receive it as a third argument.
//
// The included file defines `run_network(name, input, output)`, which calls `input(i)` for each
// value that it needs and `output(i, value)` for each result.

namespace pixbench::networks {

/// Above this radius the code overflows the decoded-instruction cache, and is no faster than an
/// interpreted program.
inline constexpr int largest_compiled_radius = 6;

/// Returns the number of windows per tile on a CPU. Small radii are also compiled for two windows,
/// which suits a GPU thread.
constexpr int windows_for(int radius) { return radius == 1 ? 2 : 4; }
inline constexpr int largest_radius_with_two_windows = 3;

/// The parts of a `LineTile`.
template <int Radius>
struct SortLine {};
template <int Radius>
struct MergeLines {};
template <int Radius, int Windows>
struct FinishTile {};

/// `Kind` is an index into `step_kinds`.
template <int Kind>
struct RunStep {};

}  // namespace pixbench::networks
