#pragma once

#include <string>

#include "harness/engines/tune/compiler.h"
#include "harness/engines/tune/tune_options.h"

namespace pixbench::tune {

/// Checks a schedule on every shape, type and instruction set. If it fails, this throws an
/// `InputError` that refers to it as `name`.
void require_full_check(const Subject& subject, const Compiler& compiler,
                        const schedules::Schedule& schedule, const std::string& name,
                        const TuneCallbacks& callbacks);

/// Chooses the winner: the fastest candidate that passes the full check, if the gate finds it
/// faster than the start, and otherwise the start. It then times the winner in one run with the
/// algorithm's variants. `compiler` is null in a search of knobs. Throws `InputError` if even the
/// start fails the check, and `Interrupted`.
void confirm(const TuneOptions& options, const Subject& subject, const Compiler* compiler,
             Search& search, const TuneCallbacks& callbacks);

}  // namespace pixbench::tune
