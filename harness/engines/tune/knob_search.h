#pragma once

#include "harness/engines/tune/subject.h"
#include "harness/engines/tune/tune_options.h"

namespace pixbench::tune {

/// Adds combinations of the variant's knob values to the search, until all are tried or the budget
/// is spent. It begins with the defaults, changes one knob of the best at a time while that gains,
/// and then tries the rest. A knob that `--knob` sets stays fixed. Throws `InputError` if the
/// defaults do not work, and `Interrupted`.
void try_knob_values(const TuneOptions& options, const Subject& subject, Search& search,
                     const TuneCallbacks& callbacks);

}  // namespace pixbench::tune
