#pragma once

// Describes a Halide pipeline's stages and loops, for code that does not link Halide.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace pixbench::schedules {

struct Axis {
  std::string name;
  /// These bounds hold for the case that the outline was made for.
  std::int64_t min = 0;
  std::int64_t extent = 0;
  /// True if the bounds are the same in every case, as they are for colour channels.
  bool fixed = false;
  /// True if the extent grows with the image's size.
  bool grows = false;
  /// False if the extent is a guess, because it depends on pixel values.
  bool is_known = true;
};

/// A stage's first definition, or one of its updates.
struct Definition {
  /// Innermost first. The first `reductions` of them run over a reduction domain.
  std::vector<std::string> loops;
  int reductions = 0;
  int operations = 0;
  /// Maps each other stage that this definition reads to the number of distinct calls to it.
  std::map<std::string, int> calls;
  /// The number of points in the reduction domain.
  std::int64_t domain = 1;
};

struct Stage {
  std::string name;
  bool is_output = false;
  /// True if the stage only forwards another stage's or an input's values, as a boundary condition
  /// does.
  bool is_copy = false;
  /// True if computing a larger region than needed cannot read outside the inputs.
  bool may_overcompute = false;
  /// This is the largest number of this stage's rows that one row of a consumer reads.
  std::int64_t rows_read = 1;
  std::vector<Axis> axes;
  /// This is empty for an extern stage.
  std::vector<Definition> definitions;
  /// The argument of `Pipeline::get_func`, or -1 for a wrapper.
  int func_index = -1;
  /// True for the stage that Halide makes to read an input buffer.
  bool is_input = false;
  /// An extern stage takes its arguments as buffers, so they must be stored.
  bool is_extern_argument = false;

  [[nodiscard]] bool can_be_inlined() const {
    return !is_output && !is_extern_argument && definitions.size() == 1;
  }

  /// Returns true if each value is a reduction of its own, as with Halide's `sum`, and so can be
  /// computed where it is used.
  [[nodiscard]] bool reduces_each_point() const {
    return !is_output && !is_extern_argument && definitions.size() > 1 &&
           std::all_of(definitions.begin(), definitions.end(), [&](const Definition& definition) {
             return std::ssize(definition.loops) - definition.reductions == std::ssize(axes);
           });
  }
};

/// Producers come before their consumers, as in `Pipeline::get_func`.
using Outline = std::vector<Stage>;

std::string outline_text(const Outline& outline);
Outline parse_outline(const std::string& text);

}  // namespace pixbench::schedules
