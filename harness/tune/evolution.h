#pragma once

#include <functional>
#include <vector>

#include "harness/driver/commands.h"
#include "harness/tune/compiler.h"
#include "reports/tune/search.h"

namespace pixbench::tune {

/// Adds candidates to the search until its budget is spent, and calls `keep` after each generation.
/// A search that has none yet begins with `starts`, or without those from nothing.
/// Throws `InputError` if a start does not work, and `Interrupted`.
void evolve(const TuneCommand& command, const Subject& subject, const Compiler& compiler,
            const schedules::Outline& outline, const std::vector<schedules::Schedule>& starts,
            Search& search, const std::function<void()>& keep);

/// The candidates that have a time, from the best.
std::vector<std::size_t> ranking(const Search& search);

}  // namespace pixbench::tune
