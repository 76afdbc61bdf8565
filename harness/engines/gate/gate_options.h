#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "harness/measure/scope.h"
#include "harness/model/gate.h"

namespace pixbench {

struct Threshold {
  std::string filter;
  /// 0.02 stands for 2%.
  double share = 0;
};

struct Shard {
  /// This counts from 1.
  std::int64_t number = 1;
  std::int64_t count = 1;

  /// Returns true if the comparison of that index, counted from 0, belongs to this shard.
  [[nodiscard]] bool takes(std::int64_t index) const { return index % count == number - 1; }
};

struct ExplanationOptions {
  /// The most time for all explanations together. If this is unset, they get a minute, or what is
  /// left of the gate's own budget if that is less.
  std::optional<double> budget_s;
  std::optional<SamplerKind> sampler;
};

struct GateOptions {
  /// The workers in this scope are the candidate's.
  Scope scope;
  /// If this is empty, the base uses the candidate's workers, which makes sense only with `pairs`.
  std::vector<std::string> base;
  /// If this is unset, the base's Python files run under the candidate's interpreter.
  std::optional<std::string> base_python;
  /// If this is set, the base and the candidate are one Google Benchmark executable each.
  bool gbench = false;
  std::optional<double> min_time_s;
  /// If this is set, the gate compares the counts of emulated variants, and no times.
  bool traffic = false;
  /// Each pair names an old and a new variant.
  std::vector<std::pair<std::string, std::string>> pairs;
  /// These values apply to the candidate only, and override those of `--knob`.
  KnobValues candidate_knobs;
  /// The last threshold that matches a variant applies.
  std::vector<Threshold> thresholds;
  std::vector<std::string> accepted;
  /// Unlike those in `accepted`, these filters may match nothing.
  std::vector<std::string> accepted_if_present;
  std::optional<double> budget_s;
  Shard shard;
  bool fail_on_inconclusive = false;
  /// If this is set, every change to the rules fails, and every timed call gets an unseen input.
  bool strict = false;
  /// Gates that differ in this draw other orders and placements for their pairs.
  std::uint64_t repetition = 0;
  /// If this is set, `explain_gate` is to follow the gate.
  std::optional<ExplanationOptions> explaining;
  std::optional<std::string> rerun_as;
  /// The command line, to be recorded.
  std::vector<std::string> typed;

  [[nodiscard]] Purpose purpose() const { return traffic ? Purpose::counting : Purpose::gating; }
};

/// Returns an undecided verdict, with the threshold and the acceptance that apply to this variant.
Verdict begin_verdict(const GateOptions& options, const std::string& variant);

/// Returns the command that gates just what `selection` picks, under the verdict's threshold.
std::string rerun_command(const GateOptions& options, const Verdict& verdict,
                          std::vector<std::string> selection);

/// Returns a warning for each `--accept-if-present` that matches none of these names.
std::vector<std::string> unused_acceptances(const GateOptions& options,
                                            const std::vector<std::string>& names);

}  // namespace pixbench
