#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/cli/scope_flags.h"
#include "harness/engines/gate/gate_options.h"

namespace pixbench {

/// The flags that say what to compare between two builds, and how. `gate` and `bisect` share them.
class ComparisonFlags {
 public:
  /// `candidate_help` describes `--candidate`.
  void add(CLI::App& app, const std::string& candidate_help);

  /// Sets its part of the options. Throws `InputError`.
  void read(const CLI::App& app, GateOptions& options) const;

 private:
  ScopeFlags scope_flags_;
  std::vector<std::string> candidates_, thresholds_;
  std::optional<std::string> min_time_, explain_budget_, sampler_;
  bool gbench_ = false;
  bool no_explain_ = false;
};

void add_sampler_flag(CLI::App& app, std::optional<std::string>& text);

/// Throws `InputError`.
std::optional<SamplerKind> parse_sampler(const std::optional<std::string>& text);

}  // namespace pixbench
