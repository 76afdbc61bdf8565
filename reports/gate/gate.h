#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/results.h"

namespace pixbench {

/// The least slowdown that fails a gate, as a share.
inline constexpr double default_threshold = 0.02;
/// For Google Benchmark executables, which cannot share pages. docs/calibration.md has the
/// evidence.
inline constexpr double default_benchmark_threshold = 0.05;

/// Worst first.
enum class Verdict {
  failed,
  slower,
  accepted,
  base_failed,
  inconclusive,
  removed,
  changed,
  faster,
  added,
  same,
  skipped
};
inline constexpr std::array<std::string_view, 11> verdict_names{
    "failed",  "slower", "accepted", "base_failed", "inconclusive", "removed",
    "changed", "faster", "added",    "same",        "skipped"};

inline std::string verdict_name(Verdict verdict) {
  return std::string(verdict_names.at(static_cast<std::size_t>(verdict)));
}

/// What one fresh pair of processes measured.
struct PairTimes {
  /// The median over its rounds.
  double ratio = 1;
  /// Each side's best sample.
  double base_s = 0;
  double candidate_s = 0;
};

/// The gate's word on one variant and case. Ratios are the candidate's time over the base's.
struct Judgement {
  /// The candidate's variant and the case, without times.
  Result subject;
  /// Another than the subject's only under `--pair`.
  std::string base_variant;
  Verdict verdict = Verdict::inconclusive;
  std::string reason;
  /// 0.02 for 2%.
  double threshold = default_threshold;
  /// Whether `--accept` covers it.
  bool slowdown_accepted = false;
  /// False on a device, where the gate's error rates have not been measured.
  bool calibrated = true;
  std::optional<double> ratio;
  std::optional<std::array<double, 2>> interval;
  double confidence = 0;
  /// Of the ratio's logarithm.
  std::optional<double> standard_error;
  std::vector<PairTimes> pairs;
  /// All that the gate spent on it.
  double duration_s = 0;
  std::string rerun;
};

/// The content of a `gate.json`.
struct Gate {
  /// The candidate's. It holds no results.
  Run heading;
  Source base_source;
  std::map<std::string, Build> base_workers;
  bool fail_on_inconclusive = false;
  /// Its number, from 1, and how many there are.
  std::array<std::int64_t, 2> shard{1, 1};
  std::vector<Judgement> verdicts;

  /// Whether this verdict keeps the gate from passing.
  [[nodiscard]] bool is_stopped_by(const Judgement& judgement) const {
    return judgement.verdict <= Verdict::slower ||
           (judgement.verdict == Verdict::inconclusive && fail_on_inconclusive &&
            !judgement.slowdown_accepted);
  }
};

}  // namespace pixbench
