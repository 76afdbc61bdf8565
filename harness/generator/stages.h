#pragma once

// Extracts the outline of a Halide pipeline, and applies a `Schedule` to it.

#include <map>
#include <string>
#include <vector>

#include <Halide.h>

#include "harness/schedules/outline.h"
#include "harness/schedules/schedule.h"

namespace pixbench::generator {

/// In the order of `Pipeline::get_func`.
using Functions = std::vector<Halide::Internal::Function>;

Functions functions_of(const Halide::Pipeline& pipeline);

/// Removes the schedule that the generator gave the stages.
void unschedule(const Halide::Pipeline& pipeline);

/// Returns the stages' names, loops and calls. The pipeline must be unscheduled.
schedules::Outline outline_of(const Halide::Pipeline& pipeline);

/// Holds one case's sizes and scalars, keyed by the pipeline's names for them.
struct CaseSizes {
  /// The width, height and planes of each input and output.
  std::map<std::string, std::vector<int>> extents;
  std::map<std::string, double> scalars;
};

/// Fills in what bounds inference tells: extents, rows read, and what may be overcomputed.
void measure(const Halide::Pipeline& pipeline, const CaseSizes& facts, schedules::Outline& outline);

/// The pipeline must be unscheduled. Throws `InputError`.
void apply(const schedules::Schedule& schedule, const Halide::Pipeline& pipeline);

}  // namespace pixbench::generator
