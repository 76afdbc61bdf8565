// Compiles a worker's Halide pipelines again, as modules that the worker can load.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/api/recipe.h"
#include "harness/measure/worker_set.h"

namespace pixbench {

/// Returns none unless the variant is a Halide pipeline.
const std::vector<Recipe>& recipes_of(const WorkerSet& workers, const VariantInfo& variant);

/// Returns null if none was compiled for the case.
const Recipe* recipe_for(const std::vector<Recipe>& recipes, const Case& the_case,
                         const std::string& isa);

// The next two functions throw `Interrupted`.

/// Writes the recipe's object file into `folder`. `more` follows the recipe's own arguments.
Outcome run_generator(const Recipe& recipe, const std::filesystem::path& folder,
                      const std::vector<std::string>& more, double limit_s);

/// Links the recipes' object files, which lie in the module's folder.
Outcome link_module(const std::vector<Recipe>& recipes, const std::filesystem::path& module);

/// Returns the name that a copy of the variant `like` gets for this schedule.
std::string offered_name(const std::string& like, const std::string& schedule);

/// Returns that copy's part of the value of `offered_pipelines_variable`.
std::string offer_text(const std::string& like, const std::string& schedule,
                       const std::filesystem::path& module);

}  // namespace pixbench
