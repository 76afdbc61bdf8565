#include "harness/engines/gate/matching.h"

#include <algorithm>
#include <functional>
#include <set>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cases/names.h"
#include "harness/cases/parameters.h"
#include "harness/measure/left_out.h"
#include "harness/measure/metadata.h"
#include "harness/measure/replay.h"
#include "harness/measure/resolved_selection.h"

namespace pixbench {
namespace {

/// The names of two variants that are compared with each other.
struct Match {
  std::string base;
  std::string candidate;
};

/// Returns the candidate's catalog, plus the algorithms and variants that only the base has.
Catalog joint_catalog(const WorkerSet& base, const WorkerSet& candidate) {
  Catalog joint = candidate.catalog();
  for (const SuiteInfo& suite : base.catalog().algorithms) {
    if (joint.find_suite(suite.name) == nullptr) joint.algorithms.push_back(suite);
  }
  for (const VariantInfo& variant : base.catalog().variants) {
    if (candidate.find_variant(variant.name) == nullptr) joint.variants.push_back(variant);
  }
  return joint;
}

const VariantInfo& the_one_variant(const WorkerSet& workers, const std::string& filter) {
  if (const VariantInfo* exact = workers.find_variant(filter)) return *exact;
  require_matches({filter}, workers.catalog());
  std::vector<std::string> names;
  for (const VariantInfo& variant : workers.catalog().variants) {
    if (matches_filter(filter, variant.name)) names.push_back(variant.name);
  }
  if (names.size() > 1)
    throw InputError(fmt::format("--pair needs one variant on each side, and {} matches {}", filter,
                                 fmt::join(names, ", ")));
  return *workers.find_variant(names.front());
}

/// Fills the two lists of variants in `matched`, which pair up by position.
void match_variants(const GateOptions& options, const Catalog& joint, const WorkerSet& base,
                    const WorkerSet& candidate, MatchedWorkers& matched) {
  if (options.pairs.empty()) {
    matched.base_variants = matched.variants =
        select_variants(joint, options.scope.selection, Purpose::gating);
  }
  for (const auto& [old_filter, new_filter] : options.pairs) {
    const VariantInfo& old_one =
        matched.base_variants.emplace_back(the_one_variant(base, old_filter));
    const VariantInfo& new_one =
        matched.variants.emplace_back(the_one_variant(candidate, new_filter));
    if (old_one.algorithm() != new_one.algorithm() || !old_one.runs_like(new_one)) {
      throw InputError(fmt::format("--pair: {} and {} {}", old_one.name, new_one.name,
                                   old_one.algorithm() != new_one.algorithm()
                                       ? "compute different algorithms"
                                       : "run on different devices or as different kinds of job, "
                                         "whose times 'pixbench run' shows side by side"));
    }
  }
}

Side side_of(const WorkerSet& workers, const std::string& name, const Case& the_case,
             const Selection& selection) {
  const VariantInfo* variant = workers.find_variant(name);
  return {&workers, variant, the_case,
          variant == nullptr ? RunConfig{Outcome::decline("it has no such variant")}
                             : configure_run(*variant, the_case, selection, Purpose::gating)};
}

/// Removes the parameters that the base lacks and that are at their defaults, since a new
/// parameter's default is taken to mean the old behaviour. The base declines a case that it still
/// cannot run.
void fit_case_to_base(Side& base, const SuiteInfo& newer) {
  const SuiteInfo& older = *base.workers->catalog().find_suite(newer.name);
  Case& the_case = base.the_case;
  const std::vector<std::string> changed =
      changed_params(newer, the_case.shape.type, the_case.params);
  std::erase_if(the_case.params, [&](const auto& param) {
    return find_parameter(older, param.first) == nullptr &&
           std::count(changed.begin(), changed.end(), param.first) == 0;
  });
  try {
    if (std::count(older.types.begin(), older.types.end(), the_case.shape.type) == 0)
      throw InputError(fmt::format("it has no {} form", type_name(the_case.shape.type)));
    for (const auto& [name, value] : the_case.params) {
      if (find_parameter(older, name) == nullptr) throw InputError("it has no parameter " + name);
    }
    complete_params(older, the_case.shape.type, the_case.params);
  } catch (const InputError& error) {
    base.config.outcome = Outcome::decline(error.what());
  }
}

void note_what_changed(WorkerComparison& comparison) {
  const std::string& algorithm = comparison.candidate.the_case.algorithm;
  const SuiteInfo& newer = *comparison.candidate.workers->catalog().find_suite(algorithm);
  const int old_revision = comparison.base.workers->catalog().find_suite(algorithm)->revision;
  if (old_revision != newer.revision) {
    comparison.incomparable =
        fmt::format("the algorithm's revision went from {} to {}", old_revision, newer.revision);
  } else if (!comparison.base.variant->runs_like(*comparison.candidate.variant)) {
    comparison.incomparable = "it now runs on another kind of device";
  }
  if (comparison.incomparable.empty()) {
    fit_case_to_base(comparison.base, newer);
  } else {
    comparison.base.config.outcome = Outcome::decline(comparison.incomparable);
  }
}

/// Handles a variant that the candidate lacks. If the build merely failed to find a backend, its
/// variants must not be reported as removed on purpose.
void note_absence(WorkerComparison& comparison) {
  const VariantInfo& variant = *comparison.base.variant;
  const WorkerSet& candidate = *comparison.candidate.workers;
  const LeftOut left_out = candidate.left_out();
  const auto* part = why_left_out(left_out, variant);
  if (part != nullptr && (candidate.catalog().find_suite(variant.algorithm()) != nullptr ||
                          left_out.contains(variant.algorithm()))) {
    comparison.candidate.config.outcome =
        Outcome::skip(fmt::format("{} was left out of its build: {}", part->first, part->second));
    return;
  }
  comparison.verdict.kind = VerdictKind::removed;
  comparison.decided = true;
}

void warn_of_bias(const WorkerComparison& comparison, std::set<std::string>& warnings) {
  const std::string& old_isa = comparison.base.config.execution.isa;
  const std::string& new_isa = comparison.candidate.config.execution.isa;
  if (old_isa != new_isa && !old_isa.empty() && !new_isa.empty())
    warnings.insert(fmt::format(
        "some variants run as {} in the base and as {} in the candidate; --isa picks one for both",
        old_isa, new_isa));
  const WorkerFile& old_worker = comparison.base.workers->worker_of(comparison.base.variant->name);
  const std::vector<std::string>& abilities = old_worker.description.abilities;
  if (std::count(abilities.begin(), abilities.end(), "heap_offset") == 0)
    warnings.insert(
        fmt::format("{} is from before the gate, so the placement of its code and scratch memory "
                    "may bias the ratios",
                    old_worker.path));
}

std::vector<std::string> selecting_flags(const GateOptions& options, const Match& match,
                                         const Side& side) {
  std::vector<std::string> words;
  if (!options.pairs.empty()) words.emplace_back("--pair");
  words.push_back(options.pairs.empty() ? match.candidate : match.base + "=" + match.candidate);
  // Use the requested settings, not the resolved ones, since the other side or another machine may
  // resolve them differently.
  const Execution asked{side.config.execution.place, side.the_case.threads,
                        side.the_case.isa.value_or("")};
  const std::vector<std::string> flags = case_flags(options.scope, side.the_case, asked);
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

WorkerComparison make_comparison(const GateOptions& options, const Match& match,
                                 const Case& the_case, const WorkerSet& base,
                                 const WorkerSet& candidate) {
  const Selection& selection = options.scope.selection;
  WorkerComparison comparison{{begin_verdict(options, match.candidate)},
                              side_of(base, match.base, the_case, selection),
                              side_of(candidate, match.candidate, the_case, selection)};
  const Side& shown =
      comparison.candidate.variant != nullptr ? comparison.candidate : comparison.base;
  comparison.required = matches_any(selection.required, match.candidate);

  Verdict& verdict = comparison.verdict;
  verdict.subject = blank_result(*shown.workers, *shown.variant, the_case, shown.config);
  verdict.base_variant = match.base;
  verdict.calibrated = std::holds_alternative<OnThreads>(shown.config.execution.place);
  verdict.rerun = rerun_command(options, verdict, selecting_flags(options, match, shown));

  if (comparison.candidate.variant == nullptr) {
    note_absence(comparison);
  } else if (comparison.base.variant != nullptr) {
    note_what_changed(comparison);
  }
  // A comparison that neither side can run is decided without running a pair.
  if (!comparison.decided && !comparison.base.config.outcome.ok() &&
      !comparison.candidate.config.outcome.ok())
    comparison.record({comparison.base.config.outcome, comparison.candidate.config.outcome});
  return comparison;
}

}  // namespace

MatchedWorkers match_workers(const GateOptions& options, const WorkerSet& base,
                             const WorkerSet& candidate, Progress& progress) {
  const Catalog joint = joint_catalog(base, candidate);
  require_matches(options.accepted, joint);
  for (const Threshold& threshold : options.thresholds) require_matches({threshold.filter}, joint);
  MatchedWorkers matched;
  std::vector<std::string> names(joint.variants.size());
  std::transform(joint.variants.begin(), joint.variants.end(), names.begin(),
                 std::mem_fn(&VariantInfo::name));
  for (const std::string& warning : unused_acceptances(options, names))
    matched.warnings.insert(warning);
  match_variants(options, joint, base, candidate, matched);
  matched.cases = plan_cases(
      joint, matched.variants, options.scope.selection, Purpose::gating,
      [&](const std::string& algorithm) -> const WorkerSet& {
        return candidate.catalog().find_suite(algorithm) != nullptr ? candidate : base;
      },
      progress);

  const std::vector<CaseGroup> case_groups = group_by_pixels(matched.cases);
  matched.groups.resize(case_groups.size());
  // Comparisons go to the shards round-robin, variant by variant. Each shard thus gets its share of
  // those that really run, and the split does not depend on which can run on this machine.
  std::int64_t assigned = 0;
  for (std::size_t m = 0; m < matched.variants.size(); ++m) {
    const VariantInfo& variant = matched.variants[m];
    const Match match{matched.base_variants[m].name, variant.name};
    for (std::size_t g = 0; g < case_groups.size(); ++g) {
      for (const Case& the_case : case_groups[g]) {
        if (!is_timed_on(variant, the_case, case_groups[g])) continue;
        WorkerComparison comparison = make_comparison(options, match, the_case, base, candidate);
        if (!comparison.decided && comparison.base.config.outcome.ok() &&
            comparison.candidate.config.outcome.ok()) {
          ++matched.compared;
          warn_of_bias(comparison, matched.warnings);
        }
        if (options.shard.takes(assigned++)) matched.groups[g].push_back(std::move(comparison));
      }
    }
  }
  std::erase_if(matched.groups, std::mem_fn(&ComparisonGroup::empty));
  return matched;
}

}  // namespace pixbench
