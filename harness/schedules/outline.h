#pragma once

// What there is to schedule in a Halide pipeline, for code that does not link Halide.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace pixbench::schedules {

struct Axis {
  std::string name;
  /// For the case that the outline was made for.
  std::int64_t min = 0;
  std::int64_t extent = 0;
  /// The same in every case, as for colour.
  bool fixed = false;
  /// With the image.
  bool grows = false;
};

/// A stage's first definition, or one of its updates.
struct Definition {
  /// Innermost first. The first `reductions` of them run over a reduction domain.
  std::vector<std::string> loops;
  int reductions = 0;
  int operations = 0;
  /// For each other stage that it reads, at how many places.
  std::map<std::string, int> calls;
};

struct Stage {
  std::string name;
  bool is_output = false;
  /// It only passes on another stage's values, as a boundary condition does.
  bool is_copy = false;
  /// Computing more of it than is needed reads nothing outside the inputs.
  bool may_overcompute = false;
  /// The most rows of it that one row of a consumer reads.
  std::int64_t rows_read = 1;
  std::vector<Axis> axes;
  /// None for an extern stage.
  std::vector<Definition> definitions;

  [[nodiscard]] bool can_be_inlined() const { return !is_output && definitions.size() == 1; }
};

/// Producers come before their consumers, as in `Pipeline::get_func`.
using Outline = std::vector<Stage>;

std::string outline_text(const Outline& outline);
Outline parse_outline(const std::string& text);

}  // namespace pixbench::schedules
