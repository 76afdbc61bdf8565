#include "harness/engines/gate/matching.h"

#include <algorithm>
#include <functional>
#include <set>
#include <variant>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cases/knobs.h"
#include "harness/cases/names.h"
#include "harness/engines/gate/case_matching.h"
#include "harness/engines/gate/rule_changes.h"
#include "harness/engines/gate/shared_regions.h"
#include "harness/measure/left_out.h"
#include "harness/measure/metadata.h"
#include "harness/measure/replay.h"

namespace pixbench {
namespace {

/// The names of two variants that are compared with each other.
struct Match {
  std::string base;
  std::string candidate;
};

/// Returns the first catalog, plus the algorithms and variants that only the second has.
Catalog joint_catalog(const WorkerSet& first, const WorkerSet& second) {
  Catalog joint = first.catalog();
  for (const SuiteInfo& suite : second.catalog().algorithms) {
    if (joint.find_suite(suite.name) == nullptr) joint.algorithms.push_back(suite);
  }
  for (const VariantInfo& variant : second.catalog().variants) {
    if (first.find_variant(variant.name) == nullptr) joint.variants.push_back(variant);
  }
  return joint;
}

/// Returns the variants that the flags select by either build's account of their roles and devices,
/// so that a candidate cannot take a variant out of the gate.
std::vector<VariantInfo> select_by_either(const GateOptions& options, const WorkerSet& base,
                                          const WorkerSet& candidate) {
  std::set<std::string> names;
  const auto select_from = [&](const Catalog& catalog) {
    for (const VariantInfo& variant :
         select_variants(catalog, options.scope.selection, options.purpose()))
      names.insert(variant.name);
  };
  try {
    select_from(joint_catalog(base, candidate));
  } catch (const InputError&) {
    // The candidate's selection reports the error, if it has one too.
    names.clear();
  }
  Catalog joint = joint_catalog(candidate, base);
  try {
    select_from(joint);
  } catch (const InputError&) {
    if (names.empty()) throw;
  }
  std::erase_if(joint.variants,
                [&](const VariantInfo& variant) { return !names.contains(variant.name); });
  return joint.variants;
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
void match_variants(const GateOptions& options, const WorkerSet& base, const WorkerSet& candidate,
                    MatchedWorkers& matched) {
  if (options.pairs.empty()) {
    matched.base_variants = matched.variants = select_by_either(options, base, candidate);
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

Side side_of(const WorkerSet& workers, const std::string& name, const CaseForm& form,
             const GateOptions& options) {
  const VariantInfo* variant = workers.find_variant(name);
  if (variant == nullptr)
    return {&workers, variant, form.the_case, {Outcome::decline("it has no such variant")}};
  Side side{&workers, variant, form.the_case,
            configure_run(*variant, form.the_case, options.scope.selection, options.purpose())};
  if (!form.outcome.ok()) side.config.outcome = form.outcome;
  return side;
}

/// Notes what the candidate changed in the algorithm and the case, and whose rules apply.
void compare_suites(WorkerComparison& comparison, const CaseMatcher& cases, bool both_can_plan,
                    bool base_can_plan) {
  const Case& the_case = comparison.candidate.the_case;
  const SuiteInfo* older = comparison.base.workers->catalog().find_suite(the_case.algorithm);
  const SuiteInfo* newer = comparison.candidate.workers->catalog().find_suite(the_case.algorithm);
  if (older == nullptr || older == newer) return;
  comparison.base_sets_rules =
      base_can_plan && (newer == nullptr || newer->revision == older->revision);
  if (newer == nullptr) return;
  add_new(comparison.rule_changes, suite_changes(*older, *newer));
  if (cases.is_dropped(the_case))
    comparison.rule_changes.push_back(fmt::format(
        "The candidate dropped the case {}, which is gated all the same.", the_case.label()));
  if (both_can_plan)
    add_new(comparison.rule_changes, plan_changes(comparison.base.the_case.plan, the_case));
  if (older->revision != newer->revision && comparison.base.variant != nullptr)
    comparison.incomparable = fmt::format("the algorithm's revision went from {} to {}",
                                          older->revision, newer->revision);
}

void compare_variants(WorkerComparison& comparison) {
  const VariantInfo& older = *comparison.base.variant;
  const VariantInfo& newer = *comparison.candidate.variant;
  if (older.name == newer.name) add_new(comparison.rule_changes, variant_changes(older, newer));
  if (comparison.incomparable.empty() && !older.runs_like(newer))
    comparison.incomparable = "it now runs on another kind of device";
  if (!comparison.incomparable.empty())
    comparison.base.config.outcome = Outcome::decline(comparison.incomparable);
}

/// Fails a candidate whose worker has fewer checks than the base's, whatever else it changed.
void compare_abilities(WorkerComparison& comparison, bool strict) {
  const WorkerSet& base = *comparison.base.workers;
  const VariantInfo& variant = *comparison.candidate.variant;
  const std::string& counterpart =
      comparison.base.variant != nullptr ? comparison.base.variant->name : variant.algorithm();
  const bool base_checks =
      base.catalog().find_suite(variant.algorithm()) != nullptr &&
      base.worker_of(counterpart).description.has_ability(checked_calls_ability);
  if (base_checks && !variant.checks_calls) {
    comparison.rule_changes.push_back(
        fmt::format("The candidate's worker {} offers fewer checks than the base's: it cannot "
                    "check its timed calls.",
                    comparison.candidate.workers->worker_of(variant.name).description.name));
    comparison.fail("its worker cannot check its timed calls, and the base's can");
  } else if (!variant.checks_calls && !strict) {
    comparison.notices.emplace_back(
        "Neither build can check its timed calls, so both are timed in the older way, on one "
        "repeated input, and skipped work may go unnoticed. --strict checks them.");
  } else if (!base_checks && comparison.base.variant != nullptr && !strict) {
    comparison.notices.emplace_back(
        "The base is from an older release that cannot check its timed calls, so both sides are "
        "timed in the older way, on one repeated input. The candidate is also put through the "
        "checks on switched inputs.");
  }
}

std::vector<std::string> added_variants(const WorkerSet& base, const WorkerSet& candidate) {
  std::vector<std::string> names;
  for (const VariantInfo& variant : candidate.catalog().variants) {
    if (base.find_variant(variant.name) == nullptr) names.push_back(variant.name);
  }
  return names;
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
  comparison.rule_changes.push_back(
      variant_removal(variant, added_variants(*comparison.base.workers, candidate)));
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
  if (!old_worker.description.has_ability("heap_offset"))
    warnings.insert(
        fmt::format("{} is from before the gate, so the placement of its code and scratch memory "
                    "may bias the ratios",
                    old_worker.path));
}

std::vector<std::string> selecting_flags(const GateOptions& options, const Match& match,
                                         const Case& the_case, const Side& side) {
  std::vector<std::string> words;
  if (!options.pairs.empty()) words.emplace_back("--pair");
  words.push_back(options.pairs.empty() ? match.candidate : match.base + "=" + match.candidate);
  // Use the requested settings, not the resolved ones, since the other side or another machine may
  // resolve them differently.
  Execution asked{side.config.execution.place, side.the_case.threads,
                  side.the_case.isa.value_or("")};
  for (const auto& [name, value] : the_case.knobs) {
    if (find_knob(side.variant->knobs, name) != nullptr) asked.knobs[name] = value;
  }
  for (const auto& [name, value] : options.candidate_knobs) {
    if (find_knob(side.variant->knobs, name) != nullptr)
      words.insert(words.end(), {"--candidate-knob", fmt::format("{}={}", name, value)});
  }
  for (const Tuning& tuning : options.scope.selection.tunings)
    words.insert(words.end(), {"--tuning", tuning.path});
  const std::vector<std::string> flags = case_flags(options.scope, side.the_case, asked);
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

WorkerComparison make_comparison(const GateOptions& options, const Match& match,
                                 const Case& the_case, const WorkerSet& base,
                                 const WorkerSet& candidate, CaseMatcher& cases) {
  const Selection& selection = options.scope.selection;
  CaseForm older = cases.for_base(the_case);
  CaseForm newer = cases.for_candidate(the_case);
  const auto is_generator = [&](const WorkerSet& workers) {
    const SuiteInfo* suite = workers.catalog().find_suite(the_case.algorithm);
    return suite != nullptr && suite->reference_kind == ReferenceKind::generator;
  };
  if (is_generator(base) && is_generator(candidate))
    share_input_regions(older.the_case, newer.the_case);
  for (const auto& [name, value] : options.candidate_knobs) newer.the_case.knobs[name] = value;
  WorkerComparison comparison{{begin_verdict(options, match.candidate)},
                              side_of(base, match.base, older, options),
                              side_of(candidate, match.candidate, newer, options)};
  const Side& shown =
      comparison.candidate.variant != nullptr ? comparison.candidate : comparison.base;
  comparison.required = matches_any(selection.required, match.candidate);

  Verdict& verdict = comparison.verdict;
  verdict.subject = blank_result(*shown.workers, *shown.variant, the_case, shown.config);
  verdict.base_variant = match.base;
  verdict.candidate_knobs = options.candidate_knobs;
  verdict.calibrated = std::holds_alternative<OnThreads>(shown.config.execution.place);
  verdict.rerun = rerun_command(options, verdict, selecting_flags(options, match, the_case, shown));

  compare_suites(comparison, cases, older.outcome.ok() && newer.outcome.ok(), older.outcome.ok());
  if (comparison.candidate.variant == nullptr) {
    note_absence(comparison);
  } else {
    if (comparison.base.variant != nullptr) compare_variants(comparison);
    compare_abilities(comparison, options.strict);
  }
  // A comparison that neither side can run is decided without running a pair.
  if (!comparison.decided && !comparison.base.config.outcome.ok() &&
      !comparison.candidate.config.outcome.ok())
    comparison.record({comparison.base.config.outcome, comparison.candidate.config.outcome});
  return comparison;
}

}  // namespace

MatchedWorkers match_workers(GateOptions options, const WorkerSet& base, const WorkerSet& candidate,
                             Progress& progress) {
  const Catalog joint = joint_catalog(candidate, base);
  require_matches(options.accepted, joint);
  for (const Threshold& threshold : options.thresholds) require_matches({threshold.filter}, joint);
  MatchedWorkers matched;
  std::vector<std::string> names(joint.variants.size());
  std::transform(joint.variants.begin(), joint.variants.end(), names.begin(),
                 std::mem_fn(&VariantInfo::name));
  for (const std::string& warning : unused_acceptances(options, names))
    matched.warnings.insert(warning);
  match_variants(options, base, candidate, matched);
  options.candidate_knobs = declared_knob_values(options.candidate_knobs, matched.variants);
  CaseMatcher cases(base, candidate);
  matched.cases = cases.find_cases(joint, matched.variants, matched.base_variants,
                                   options.scope.selection, progress);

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
        WorkerComparison comparison =
            make_comparison(options, match, the_case, base, candidate, cases);
        if (!comparison.decided && comparison.base.config.outcome.ok() &&
            comparison.candidate.config.outcome.ok()) {
          ++matched.compared;
          warn_of_bias(comparison, matched.warnings);
        }
        if (!options.shard.takes(assigned++)) continue;
        // Without a reference each variant has its own expected outputs, and so its own group.
        const bool is_apart = base.catalog().lacks_reference(the_case.algorithm) ||
                              candidate.catalog().lacks_reference(the_case.algorithm);
        (is_apart ? matched.groups.emplace_back() : matched.groups[g])
            .push_back(std::move(comparison));
      }
    }
  }
  std::erase_if(matched.groups, std::mem_fn(&ComparisonGroup::empty));
  return matched;
}

}  // namespace pixbench
