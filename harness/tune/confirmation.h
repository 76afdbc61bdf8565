#pragma once

#include "harness/driver/commands.h"
#include "harness/tune/compiler.h"
#include "reports/tune/search.h"

namespace pixbench::tune {

/// On every shape, type and instruction set. Throws `InputError`, which calls it `name`.
void require_full_check(const Subject& subject, const Compiler& compiler,
                        const schedules::Schedule& schedule, const std::string& name);

/// Names the winner: the fastest candidate that passes the full check, if the paired gate finds it
/// faster than the start, or else the start. Then times it in turns with the named variants.
/// Throws `InputError` if even the start fails the check, and `Interrupted`.
void confirm(const TuneCommand& command, const Subject& subject, const Compiler& compiler,
             Search& search);

}  // namespace pixbench::tune
