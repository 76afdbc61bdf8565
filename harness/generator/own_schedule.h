#pragma once

// Turns the schedule that a generator gave its pipeline into a `Schedule`.

#include <map>
#include <string>
#include <vector>

#include "harness/generator/stages.h"
#include "harness/schedules/generator_arguments.h"

namespace pixbench::generator {

/// One function's schedule. It outlives `unschedule`, which replaces these objects.
struct SavedSchedule {
  Halide::Internal::FuncSchedule func;
  std::vector<Halide::Internal::StageSchedule> definitions;
  bool is_specialised = false;
};

/// The key is Halide's name for the function. Wrappers are included.
using SavedSchedules = std::map<std::string, SavedSchedule>;

SavedSchedules save_schedules(const Halide::Pipeline& pipeline);

/// `outline` is that of the pipeline, which must be unscheduled by now.
schedules::OwnSchedule own_schedule(const SavedSchedules& saved, const Halide::Pipeline& pipeline,
                                    const schedules::Outline& outline, const CaseSizes& sizes);

}  // namespace pixbench::generator
