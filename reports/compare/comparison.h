#pragma once

// Stored runs side by side. Every pointer is into the runs, and null where there is no such result.

#include <optional>
#include <string>
#include <vector>

#include "reports/figures.h"

namespace pixbench {

struct LabelledRun {
  std::string label;
  Run run;
};

/// One variant on one case, in each run.
struct ComparedRow {
  /// From the first run that has it.
  const Result* subject = nullptr;
  /// Only ok ones.
  std::vector<const Result*> results;
  /// Why a run has none.
  std::vector<std::string> reasons;
};

/// One run's CPU, or one of its devices.
struct Contender {
  std::size_t run = 0;
  /// Empty for the CPU.
  std::string device_name;
  std::optional<int> device;
  std::string label;
};

/// The fastest ok variant of each contender on one case.
struct BestRow {
  const Result* subject = nullptr;
  /// Its pixels and parameters, whatever the threads.
  std::string pixels;
  /// Whether no case of those pixels has more threads. Devices stand only in such a row.
  bool most_threads = false;
  std::vector<const Result*> results;
};

/// The geometric mean of a contender's speed-ups over the first, on the cases that both ran.
struct MeanSpeedUp {
  int cases = 0;
  double value = 1;
  std::optional<double> with_transfers;
  /// Of those cases, the ones in which another variant won than for the first contender.
  int other_winners = 0;
};

struct SummaryRow {
  /// Which cases it covers.
  std::string name;
  std::vector<MeanSpeedUp> means;
};

/// The contender that is fastest on the cases that it shares with each other, and the nearest to
/// it.
struct Lead {
  std::size_t winner = 0;
  std::size_t runner_up = 0;
  MeanSpeedUp mean;
  /// As `SummaryRow::name`.
  std::string name;
};

struct ScalePoint {
  /// Threads, or pixels.
  double amount = 0;
  /// The speed-up over the fewest threads, or megapixels a second.
  double value = 0;
};

struct Scaling {
  std::string name;
  /// For each contender.
  std::vector<std::vector<ScalePoint>> curves;
};

struct Difference {
  std::string name;
  /// For each run.
  std::vector<std::string> values;
};

/// Results that one run lacks for one reason.
struct Unmatched {
  std::size_t run = 0;
  std::string reason;
  std::vector<std::string> names;
};

struct SideBySide {
  const std::vector<LabelledRun>& runs;
  std::vector<ComparedRow> rows;
  std::vector<Contender> contenders;
  std::vector<BestRow> best;
  std::vector<SummaryRow> summary;
  std::optional<Lead> lead;
  std::vector<Scaling> by_threads;
  std::vector<Scaling> by_size;
  std::vector<Difference> differences;
  std::vector<Unmatched> unmatched;
  /// What a reader must know before trusting the figures.
  std::vector<std::string> cautions;
};

/// Speed-ups are over the first run, or its first contender.
SideBySide compare_runs(const std::vector<LabelledRun>& runs);

/// Nothing unless both are there.
std::optional<double> speed_up(const Result* first, const Result* other);

/// The case's label. For an unchecked result, the benchmark's name.
const std::string& case_name(const Result& result);

}  // namespace pixbench
