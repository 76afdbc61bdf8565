#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/stats/summary.h"
#include "reports/results.h"

namespace pixbench {

/// From a picosecond to some decades.
inline bool is_plausible_time(double seconds) { return seconds >= 1e-12 && seconds <= 1e9; }

/// What follows from an ok result's samples. Rates are of the best time.
struct Figures {
  Summary times;
  double megapixels_per_s = 0;
  double gigabytes_per_s = 0;
  std::optional<double> gigaflops;
  /// The floor over the best time. 1 is as fast as the bytes can move.
  std::optional<double> floor_share;
  /// On a device: the best time, with the upload and the download.
  std::optional<double> with_transfers_s;
};

Figures figures_of(const Result& result);

/// Of an ok result. Unlike `figures_of`, it sorts nothing.
double best_s(const Result& result);

/// The figures as every table shows them. What was not measured is empty.
struct FigureTexts {
  std::string best, median, spread, megapixels_per_s, gigabytes_per_s, gigaflops, floor_share;
  std::string with_transfers;
  /// What is unusual about the samples.
  std::string note;
};

FigureTexts figure_texts(const Result& result);

/// The results of one case: the ok ones from the fastest, then failures, then skips.
struct CaseResults {
  std::string label;
  std::string algorithm;
  std::vector<const Result*> results;
};

/// In the order in which the cases first appear.
std::vector<CaseResults> by_case(const Run& run);

/// One line for each cause of skips that the machine forced, with the backends that it hit.
std::vector<std::string> forced_skips(const Run& run);

/// The compiler, its flags and the libraries.
std::string build_text(const Build& build);

/// `declined` for a decline, or else the status.
std::string outcome_word(const Outcome& outcome);

/// As `halide/sliding_rows`.
std::string without_algorithm(const std::string& name);

}  // namespace pixbench
