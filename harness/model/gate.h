#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/base/lists.h"
#include "harness/model/explanation.h"
#include "harness/model/run.h"
#include "harness/model/traffic.h"

namespace pixbench {

/// The smallest slowdown that fails a gate, as a fraction.
inline constexpr double default_threshold = 0.02;
/// The threshold is higher for Google Benchmark executables, because the two sides cannot run on
/// the same memory pages. docs/calibration.md has the evidence.
inline constexpr double default_benchmark_threshold = 0.05;

/// The kinds are ordered from worst to best.
enum class VerdictKind {
  failed,
  grew,
  slower,
  accepted,
  base_failed,
  inconclusive,
  removed,
  changed,
  faster,
  shrank,
  added,
  same,
  skipped
};
inline constexpr std::array<std::string_view, 13> verdict_names{
    "failed",  "grew",   "slower", "accepted", "base_failed", "inconclusive", "removed",
    "changed", "faster", "shrank", "added",    "same",        "skipped"};

inline std::string verdict_name(VerdictKind verdict) {
  return std::string(verdict_names.at(static_cast<std::size_t>(verdict)));
}

/// What one fresh pair of processes measured.
struct PairTimes {
  /// The median, over the pair's rounds, of the candidate's time divided by the base's.
  double ratio = 1;
  /// Each side's best sample.
  double base_s = 0;
  double candidate_s = 0;
};

/// The gate's verdict on one variant and case. Ratios are the candidate's time over the base's.
struct Verdict {
  /// The candidate's variant and the case, without times.
  Result subject;
  /// This differs from `subject.variant` only with `--pair`.
  std::string base_variant;
  /// The values of `--candidate-knob`.
  KnobValues candidate_knobs;
  VerdictKind kind = VerdictKind::inconclusive;
  std::string reason;
  /// This is a fraction, so 0.02 means 2%.
  double threshold = default_threshold;
  /// Whether `--accept` covers it.
  bool slowdown_accepted = false;
  /// False on a device or on ranks, where the error rates have not been measured.
  bool calibrated = true;
  TimingMethod timing_method = TimingMethod::repeated_input;
  std::optional<double> ratio;
  std::optional<std::array<double, 2>> interval;
  double confidence = 0;
  /// This is the standard error of the ratio's logarithm.
  std::optional<double> standard_error;
  std::vector<PairTimes> pairs;
  /// The total time that the gate spent on this variant and case.
  double duration_s = 0;
  std::string rerun;
  /// A `slower` verdict has one of these two, unless explanations were turned off.
  std::optional<Explanation> explanation;
  std::string unexplained;
  /// In a gate of traffic, these take the place of the pairs and the ratio. The base's are first.
  std::optional<std::array<TrafficCounts, 2>> counts;
};

/// How a gate of two revisions built each of them.
struct BuildRecipe {
  std::string command;
  /// What the command makes, from the top of the repository.
  std::vector<std::string> paths;
};

/// The content of a `gate.json`.
struct Gate {
  /// The machine, the command and the candidate's build. It holds no results.
  Run metadata;
  Source base_source;
  std::map<std::string, Build> base_workers;
  std::optional<BuildRecipe> build;
  bool fail_on_inconclusive = false;
  /// This shard's number, counting from 1, and the number of shards.
  std::array<std::int64_t, 2> shard{1, 1};
  bool strict = false;
  /// True if it compares counts under the emulator, and no times.
  bool traffic = false;
  /// Each sentence says how the candidate changed the rules by which it is judged.
  std::vector<std::string> rule_changes;
  /// Each sentence says something else that limits what the verdicts prove.
  std::vector<std::string> notices;
  std::vector<Verdict> verdicts;

  /// Whether this verdict keeps the gate from passing.
  [[nodiscard]] bool is_stopped_by(const Verdict& verdict) const {
    return verdict.kind <= VerdictKind::slower ||
           (verdict.kind == VerdictKind::inconclusive && fail_on_inconclusive &&
            !verdict.slowdown_accepted);
  }
};

}  // namespace pixbench
