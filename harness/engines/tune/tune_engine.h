#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/engines/tune/subject.h"
#include "harness/engines/tune/tune_options.h"
#include "harness/platform/interrupt.h"

namespace pixbench::tune {

struct FinishedSearch {
  Search search;
  /// If the search was interrupted, it has no winner and no files.
  std::optional<Interrupted> interruption;
  /// The names and the texts of the files that hold the winner. The first is the one to use.
  std::vector<std::pair<std::string, std::string>> files;
};

/// Searches for a schedule, and confirms the winner. Throws `InputError`, and throws `Interrupted`
/// if no candidate had been timed.
FinishedSearch search_schedules(const Subject& subject, const TuneOptions& options,
                                const TuneCallbacks& callbacks);

/// Does the same for the values of a variant's knobs.
FinishedSearch search_knobs(const Subject& subject, const TuneOptions& options,
                            const TuneCallbacks& callbacks);

/// Returns a schedule file as Halide C++. Throws `InputError` if it does not fit the subject.
std::string schedule_as_halide(const Subject& subject, const TuneOptions& options,
                               const std::string& file);

}  // namespace pixbench::tune
