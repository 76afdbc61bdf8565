#pragma once

// A schedule as the calls that Halide takes. The same calls are applied and printed.

#include <optional>
#include <string>
#include <vector>

#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::schedules {

struct LoopName {
  std::string name;
  bool is_reduction = false;
  /// Its place in the reduction domain, unless a split made it.
  std::optional<int> domain_index;
};

struct Directive {
  /// Of `Halide::Func` or `Halide::Stage`.
  std::string method;
  std::vector<LoopName> loops;
  std::vector<int> numbers;
  bool rounds_up = false;
  /// For a site: the stage's place in the outline, and the definition that `loops` is of.
  std::optional<std::size_t> site_stage;
  std::size_t site_definition = 0;
};

struct DirectiveChain {
  std::size_t stage = 0;
  std::size_t definition = 0;
  std::vector<Directive> directives;
};

/// Validates first. Throws `InputError`.
std::vector<DirectiveChain> directives_of(const Schedule& schedule, const Outline& outline);

/// A C++ function that applies the schedule to a `Halide::Pipeline`.
std::string halide_source(const Schedule& schedule, const Outline& outline);

}  // namespace pixbench::schedules
