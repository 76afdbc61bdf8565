#pragma once

// A comparison of stored runs. Every result pointer points into the runs, and is null where there
// is no such result.

#include <optional>
#include <string>
#include <vector>

#include "harness/model/metrics.h"

namespace pixbench {

struct LabelledRun {
  std::string label;
  Run run;
};

/// One variant on one case, in each run.
struct ComparedRow {
  /// This comes from the first run that has the variant and case.
  const Result* subject = nullptr;
  /// This holds each run's result, or null unless that result is ok.
  std::vector<const Result*> results;
  /// For each run without an ok result, this says why.
  std::vector<std::string> reasons;
};

/// One run's CPU, or one of its devices.
struct Processor {
  std::size_t run = 0;
  /// This is empty for the CPU.
  std::string device_name;
  std::optional<int> device;
  std::string label;
};

/// The fastest ok variant of each processor on one case.
struct BestRow {
  const Result* subject = nullptr;
  /// This identifies the case's input and parameters, and ignores its threads.
  std::string pixels;
  /// True if no case with the same `pixels` has more threads. Devices appear only in such rows.
  bool most_threads = false;
  std::vector<const Result*> results;
};

/// The geometric mean of a processor's speed-ups over the first processor, on the cases that both
/// ran.
struct MeanSpeedUp {
  int cases = 0;
  double value = 1;
  std::optional<double> with_transfers;
  /// This counts the cases in which the two processors had different fastest variants. It stays 0
  /// between a CPU and a device.
  int other_winners = 0;
};

struct SummaryRow {
  /// This says which cases the row covers.
  std::string name;
  std::vector<MeanSpeedUp> means;
};

/// The processor that beats every other on the cases that they share, and the runner-up.
struct Fastest {
  std::size_t winner = 0;
  std::size_t runner_up = 0;
  MeanSpeedUp mean;
  /// This says which cases the mean covers.
  std::string name;
};

struct ScalePoint {
  /// This is a number of threads or of pixels.
  double amount = 0;
  /// This is the speed-up over the fewest threads, or megapixels per second.
  double value = 0;
};

struct Scaling {
  std::string name;
  /// There is one curve for each processor.
  std::vector<std::vector<ScalePoint>> curves;
};

struct Difference {
  std::string name;
  /// There is one value for each run.
  std::vector<std::string> values;
};

/// Results that one run lacks for one reason.
struct Unmatched {
  std::size_t run = 0;
  std::string reason;
  std::vector<std::string> names;
};

struct RunComparison {
  const std::vector<LabelledRun>& runs;
  std::vector<ComparedRow> rows;
  std::vector<Processor> processors;
  std::vector<BestRow> best;
  std::vector<SummaryRow> summary;
  std::optional<Fastest> fastest;
  std::vector<Scaling> by_threads;
  std::vector<Scaling> by_size;
  std::vector<Difference> differences;
  std::vector<Unmatched> unmatched;
  /// These are what a reader must know before trusting the numbers.
  std::vector<std::string> cautions;
};

/// Returns nothing unless both results exist.
inline std::optional<double> speed_up(const Result* first, const Result* other) {
  return first != nullptr && other != nullptr ? std::optional(best_s(*first) / best_s(*other))
                                              : std::nullopt;
}

/// Returns the case's label, or the benchmark's name for an unchecked result.
inline const std::string& case_name(const Result& result) {
  return result.case_label.empty() ? result.variant : result.case_label;
}

}  // namespace pixbench
