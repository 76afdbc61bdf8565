#pragma once

#include <functional>
#include <vector>

#include "harness/engines/tune/compiler.h"
#include "harness/engines/tune/tune_options.h"
#include "harness/model/search.h"

namespace pixbench::tune {

/// Adds candidates to the search until its budget is spent, and reports it after each generation. A
/// new search begins with `starts`, or with a plain schedule and a bare generator's own if there
/// are none. Throws `InputError` if a start does not work, and `Interrupted`.
void evolve(const TuneOptions& options, const Subject& subject, const Compiler& compiler,
            const schedules::Outline& outline, const std::vector<schedules::Schedule>& starts,
            Search& search, const TuneCallbacks& callbacks);

}  // namespace pixbench::tune
