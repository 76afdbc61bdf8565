#pragma once

// Between a Halide pipeline and schedules as data.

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

/// Takes off whatever schedule the generator gave its stages.
void unschedule(const Halide::Pipeline& pipeline);

/// The names, loops and calls. The pipeline must be unscheduled.
schedules::Outline outline_of(const Halide::Pipeline& pipeline);

/// One case, by the names that the pipeline has for things.
struct CaseFacts {
  /// The width, height and planes of each input and output.
  std::map<std::string, std::vector<int>> extents;
  std::map<std::string, double> scalars;
};

/// Fills in what bounds inference tells: extents, rows read, and what may be overcomputed.
void measure(const Halide::Pipeline& pipeline, const CaseFacts& facts, schedules::Outline& outline);

/// The pipeline must be unscheduled. Throws `InputError`.
void apply(const schedules::Schedule& schedule, const Halide::Pipeline& pipeline);

}  // namespace pixbench::generator
