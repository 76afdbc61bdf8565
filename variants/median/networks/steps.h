#pragma once

// The kinds of step that an interpreter can run. Each is a network small enough to fit in
// registers.

#include <array>

namespace pixbench::networks {

enum class Action {
  /// Sorts `a` pixels into slots, which for one pixel is a copy. All other actions read slots.
  sort_pixels,
  /// Merges two sorted lists, of `a` and `b` values.
  merge,
  /// Sorts `a` values that rise once and fall once when read cyclically.
  sort_bitonic,
  /// Takes the maximum over `a` single values and over the minimum of each of `b` pairs.
  select,
};

struct StepKind {
  Action action = Action::sort_pixels;
  int a = 0;
  int b = 0;

  [[nodiscard]] constexpr int inputs() const { return a + (action == Action::select ? 2 * b : b); }
  [[nodiscard]] constexpr int outputs() const { return action == Action::select ? 1 : inputs(); }
};

inline constexpr int most_step_values = 16;
inline constexpr int most_selected_pairs = 7;

/// Lists of other lengths are padded to the next kind. More kinds would save little, and each is
/// compiled for every pixel type and instruction set.
inline constexpr auto step_kinds = [] {
  std::array<StepKind, 69> kinds{};
  StepKind* next = kinds.data();
  for (int count = 1; count <= most_step_values; ++count) *next++ = {Action::sort_pixels, count};
  for (const int count : {2, 3, 4, 6, 8, 12, 16}) *next++ = {Action::sort_bitonic, count};
  for (const int b : {1, 2, 3, 4, 6, 8}) {
    for (const int a : {2, 3, 4, 6, 8, 10, 12, 14}) {
      if (a >= b && a + b <= most_step_values && (b % 2 == 0 || b == 1 || a < 8))
        *next++ = {Action::merge, a, b};
    }
  }
  for (int pairs = 0; pairs <= most_selected_pairs; ++pairs) {
    for (int singles = 0; singles <= 2; ++singles) {
      if (pairs > 0 ? singles > 0 || pairs < 4 : singles == 2)
        *next++ = {Action::select, singles, pairs};
    }
  }
  return kinds;
}();
static_assert(step_kinds.back().action == Action::select);

}  // namespace pixbench::networks
