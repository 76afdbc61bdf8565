#pragma once

// Converts a schedule to Halide scheduling calls. The same list is both applied and printed.

#include <optional>
#include <string>
#include <vector>

#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::schedules {

struct LoopName {
  std::string name;
  bool is_reduction = false;
  /// This is the loop's index in the reduction domain. It is unset if a split made the loop.
  std::optional<int> domain_index;
};

struct Directive {
  /// This names a method of `Halide::Func` or `Halide::Stage`.
  std::string method;
  std::vector<LoopName> loops;
  std::vector<int> numbers;
  /// This is the file's word for a last argument that is an enumerator, or empty.
  std::string option;
  /// If the directive refers to another stage's loop, these are that stage's index in the outline
  /// and the definition that has the loop.
  std::optional<std::size_t> site_stage;
  std::size_t site_definition = 0;
  /// The stage that a `prefetch` fetches.
  std::optional<std::size_t> fetched_stage;
};

struct DirectiveChain {
  std::size_t stage = 0;
  std::size_t definition = 0;
  std::vector<Directive> directives;
};

/// Validates first. The outline must have the schedule's wrappers. Throws `InputError`.
std::vector<DirectiveChain> directives_of(const Schedule& schedule, const Outline& outline);

}  // namespace pixbench::schedules
