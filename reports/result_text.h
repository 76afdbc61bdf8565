// The words and numbers with which both the terminal and the page show a run's results.

#pragma once

#include <string>
#include <vector>

#include "harness/model/metrics.h"
#include "harness/model/standing.h"

namespace pixbench {

/// Holds an ok result's metrics as text. A metric that was not measured is empty.
struct MetricTexts {
  std::string best, median, spread, megapixels_per_s, gigabytes_per_s, gigaflops, floor_share;
  std::string with_transfers;
  /// What is unusual about the samples.
  std::string note;
};

MetricTexts metric_texts(const Result& result);

/// Returns text such as `highway/auto is 2.10 times as fast as the best peer, ipp/median`.
std::string peer_sentence(const PeerComparison& comparison);

/// The results of one case: the ok ones, fastest first, then the failures, then the skips.
struct CaseResults {
  std::string label;
  std::string algorithm;
  std::vector<const Result*> results;
};

/// Returns the cases in the order in which they first appear.
std::vector<CaseResults> by_case(const Run& run);

/// Returns a line for each reason why this machine had to skip results, and for each reason why a
/// part of pixbench was not built.
std::vector<std::string> missing_results(const Run& run);

/// Returns a line for each reason why parts were not built.
std::vector<std::string> left_out_lines(const LeftOut& left_out);

}  // namespace pixbench
