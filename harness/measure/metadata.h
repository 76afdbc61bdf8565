// What a run and a gate both record before anything is measured.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/measure/run_config.h"
#include "harness/measure/worker_set.h"

namespace pixbench {

/// Adds a warning to the run, and reports it at once.
void warn(Run& run, const std::string& text, Progress& progress);

void warn_if_throttled(Run& run, Progress& progress);

/// Returns the builds of the workers that hold any of these variants.
std::map<std::string, Build> builds_of(const WorkerSet& workers,
                                       const std::vector<VariantInfo>& variants);

Source source_of(const WorkerSet& workers, const std::vector<VariantInfo>& variants);

/// Returns a run that has its metadata and no results. `typed` is the command line.
Run begin_run(const WorkerSet& workers, const std::vector<VariantInfo>& variants,
              const std::vector<Case>& cases, const Selection& selection,
              const std::vector<std::string>& typed, Progress& progress);

/// Returns a result that says which variant runs on which case, and how. It has no outcome and no
/// `input_hash` yet.
Result blank_result(const WorkerSet& workers, const VariantInfo& variant, const Case& the_case,
                    const RunConfig& config);

}  // namespace pixbench
