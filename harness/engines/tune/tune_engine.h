#pragma once

#include <optional>
#include <string>

#include "harness/engines/tune/subject.h"
#include "harness/engines/tune/tune_options.h"
#include "harness/platform/interrupt.h"

namespace pixbench::tune {

struct FinishedSearch {
  Search search;
  /// If the search was interrupted, it has no winner, and the two texts are empty.
  std::optional<Interrupted> interruption;
  /// The winner as a schedule file, and as Halide C++.
  std::string schedule_text;
  std::string halide_source;
};

/// Searches for a schedule, and confirms the winner. Throws `InputError`, and throws `Interrupted`
/// if no candidate had been timed.
FinishedSearch search_schedules(const Subject& subject, const TuneOptions& options,
                                const TuneCallbacks& callbacks);

/// Returns a schedule file as Halide C++. Throws `InputError` if it does not fit the subject.
std::string schedule_as_halide(const Subject& subject, const TuneOptions& options,
                               const std::string& file);

}  // namespace pixbench::tune
