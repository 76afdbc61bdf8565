#pragma once

// Extracts the outline of a Halide pipeline, and applies a `Schedule` to it.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <Halide.h>

#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::generator {

/// In the order of `Pipeline::get_func`.
using Functions = std::vector<Halide::Internal::Function>;

Functions functions_of(const Halide::Pipeline& pipeline);

/// Returns the input buffer if this is the function that Halide made to read it.
Halide::Parameter input_read_by(const Halide::Internal::Function& function);

/// Removes the schedule that the generator gave the stages.
void unschedule(const Halide::Pipeline& pipeline);

/// Returns the stages' names, loops and calls. The pipeline must be unscheduled.
schedules::Outline outline_of(const Halide::Pipeline& pipeline);

/// Holds one case's sizes and scalars, keyed by the pipeline's names for them.
struct CaseSizes {
  /// The extent of each dimension of each input and output.
  std::map<std::string, std::vector<std::int64_t>> extents;
  std::map<std::string, double> scalars;
  bool has_fixed_planes = false;
};

/// Returns the expression's value in the case, if it is a whole number there.
std::optional<std::int64_t> value_in(const CaseSizes& sizes, const Halide::Expr& expression);

/// Fills in what bounds inference tells: extents, rows read, and what may be overcomputed.
void measure(const Halide::Pipeline& pipeline, const CaseSizes& facts, schedules::Outline& outline);

/// The pipeline must be unscheduled. Throws `InputError`.
void apply(const schedules::Schedule& schedule, const Halide::Pipeline& pipeline);

}  // namespace pixbench::generator
