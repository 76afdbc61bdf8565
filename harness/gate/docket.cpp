#include "harness/gate/docket.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/cases/names.h"
#include "harness/cases/parameters.h"
#include "harness/driver/fleet.h"
#include "harness/driver/heading.h"
#include "harness/driver/replay.h"
#include "harness/gate/hearing.h"

namespace pixbench {
namespace {

/// The names of the variants that are set against each other.
struct Match {
  std::string base;
  std::string candidate;
};

/// The candidate's, with what only the base has.
Catalog joint_catalog(const Roster& base, const Roster& candidate) {
  Catalog joint = candidate.catalog();
  for (const SuiteInfo& suite : base.catalog().algorithms) {
    if (joint.find_suite(suite.name) == nullptr) joint.algorithms.push_back(suite);
  }
  for (const VariantInfo& variant : base.catalog().variants) {
    if (candidate.find_variant(variant.name) == nullptr) joint.variants.push_back(variant);
  }
  return joint;
}

const VariantInfo& the_one_variant(const Roster& roster, const std::string& filter) {
  if (const VariantInfo* exact = roster.find_variant(filter)) return *exact;
  require_matches({filter}, roster.catalog());
  std::vector<std::string> names;
  for (const VariantInfo& variant : roster.catalog().variants) {
    if (matches_filter(filter, variant.name)) names.push_back(variant.name);
  }
  if (names.size() > 1)
    throw InputError(fmt::format("--pair needs one variant on each side, and {} matches {}", filter,
                                 fmt::join(names, ", ")));
  return *roster.find_variant(names.front());
}

/// Fills the docket's two lists of variants, which pair up by position.
void match_variants(const GateCommand& command, const Catalog& joint, const Roster& base,
                    const Roster& candidate, Docket& docket) {
  if (command.pairs.empty()) {
    docket.base_variants = docket.variants =
        select_variants(joint, command.scope.selection, Purpose::gating);
  }
  for (const auto& [old_filter, new_filter] : command.pairs) {
    const VariantInfo& old_one =
        docket.base_variants.emplace_back(the_one_variant(base, old_filter));
    const VariantInfo& new_one =
        docket.variants.emplace_back(the_one_variant(candidate, new_filter));
    if (old_one.algorithm() != new_one.algorithm() || old_one.device != new_one.device ||
        old_one.distributed != new_one.distributed) {
      throw InputError(fmt::format("--pair: {} and {} {}", old_one.name, new_one.name,
                                   old_one.algorithm() != new_one.algorithm()
                                       ? "compute different algorithms"
                                       : "run on different devices or as different kinds of job, "
                                         "whose times 'pixbench run' shows side by side"));
    }
  }
}

Side side_of(const Roster& roster, const std::string& name, const Case& the_case) {
  const VariantInfo* variant = roster.find_variant(name);
  return {&roster, variant, the_case,
          variant == nullptr ? Entry{Outcome::decline("it has no such variant")}
                             : enter(*variant, the_case, Purpose::gating)};
}

/// A parameter that was added later stands, at its default, for the old behaviour.
void fit_case_to_base(Side& base, const SuiteInfo& newer) {
  const SuiteInfo& older = *base.roster->catalog().find_suite(newer.name);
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
    base.entry.outcome = Outcome::decline(error.what());
  }
}

void note_what_changed(Trial& trial) {
  const std::string& algorithm = trial.candidate.the_case.algorithm;
  const SuiteInfo& newer = *trial.candidate.roster->catalog().find_suite(algorithm);
  const int old_revision = trial.base.roster->catalog().find_suite(algorithm)->revision;
  if (old_revision != newer.revision) {
    trial.incomparable =
        fmt::format("the algorithm's revision went from {} to {}", old_revision, newer.revision);
  } else if (trial.base.variant->device != trial.candidate.variant->device ||
             trial.base.variant->distributed != trial.candidate.variant->distributed) {
    trial.incomparable = "it now runs on another kind of device";
  }
  if (trial.incomparable.empty()) {
    fit_case_to_base(trial.base, newer);
  } else {
    trial.base.entry.outcome = Outcome::decline(trial.incomparable);
  }
}

/// A backend that a build merely failed to find must not pass as removed on purpose.
void note_absence(Trial& trial) {
  const VariantInfo& variant = *trial.base.variant;
  for (const auto& [backend, reason] : trial.candidate.roster->left_out()) {
    const bool hit =
        variant.device == backend || variant.name.find("/" + backend + "/") != std::string::npos;
    if (hit && trial.candidate.roster->catalog().find_suite(variant.algorithm()) != nullptr) {
      trial.candidate.entry.outcome =
          Outcome::skip(fmt::format("{} was left out of its build: {}", backend, reason));
      return;
    }
  }
  trial.judgement.verdict = Verdict::removed;
  trial.decided = true;
}

void note_handicaps(const Trial& trial, std::set<std::string>& warnings) {
  const std::string& old_isa = trial.base.entry.isa;
  const std::string& new_isa = trial.candidate.entry.isa;
  if (old_isa != new_isa && !old_isa.empty() && !new_isa.empty())
    warnings.insert(fmt::format(
        "some variants run as {} in the base and as {} in the candidate; --isa picks one for both",
        old_isa, new_isa));
  const WorkerFile& old_worker = trial.base.roster->worker_of(trial.base.variant->name);
  const std::vector<std::string>& abilities = old_worker.description.abilities;
  if (std::count(abilities.begin(), abilities.end(), "heap_offset") == 0)
    warnings.insert(
        fmt::format("{} is from before the gate, so the placement of its code and scratch memory "
                    "may bias the ratios",
                    old_worker.path));
}

std::vector<std::string> selecting_flags(const GateCommand& command, const Match& match,
                                         const Side& side) {
  std::vector<std::string> words;
  if (!command.pairs.empty()) words.emplace_back("--pair");
  words.push_back(command.pairs.empty() ? match.candidate : match.base + "=" + match.candidate);
  // As asked for, not as it ran: the other side, or another machine, may choose otherwise.
  const Entry asked{.threads = side.the_case.threads,
                    .isa = side.the_case.isa.value_or(""),
                    .device = side.entry.device};
  const std::vector<std::string> flags = case_flags(command.scope, side.the_case, asked);
  words.insert(words.end(), flags.begin(), flags.end());
  return words;
}

Trial make_trial(const GateCommand& command, const Match& match, const Case& the_case,
                 const Roster& base, const Roster& candidate) {
  const Selection& selection = command.scope.selection;
  Trial trial{{begin_judgement(command, match.candidate)},
              side_of(base, match.base, the_case),
              side_of(candidate, match.candidate, the_case)};
  const Side& shown = trial.candidate.variant != nullptr ? trial.candidate : trial.base;
  trial.cache = selection.cache_for(*shown.variant);
  trial.required = matches_any(selection.required, match.candidate);

  Judgement& judgement = trial.judgement;
  judgement.subject = blank_result(*shown.roster, selection, *shown.variant, the_case, shown.entry);
  judgement.base_variant = match.base;
  judgement.calibrated = shown.variant->device.empty() && !shown.variant->distributed;
  judgement.rerun = rerun_command(command, judgement, selecting_flags(command, match, shown));

  if (trial.candidate.variant == nullptr) {
    note_absence(trial);
  } else if (trial.base.variant != nullptr) {
    note_what_changed(trial);
  }
  // One that neither side would run needs no pair to be decided.
  if (!trial.decided && !trial.base.entry.outcome.ok() && !trial.candidate.entry.outcome.ok())
    trial.record({trial.base.entry.outcome, trial.candidate.entry.outcome});
  return trial;
}

}  // namespace

Docket make_docket(const GateCommand& command, const Roster& base, const Roster& candidate) {
  const Catalog joint = joint_catalog(base, candidate);
  require_matches(command.accepted, joint);
  for (const Threshold& threshold : command.thresholds) require_matches({threshold.filter}, joint);
  Docket docket;
  std::vector<std::string> names(joint.variants.size());
  std::transform(joint.variants.begin(), joint.variants.end(), names.begin(),
                 std::mem_fn(&VariantInfo::name));
  for (const std::string& warning : void_acceptances(command, names))
    docket.warnings.insert(warning);
  match_variants(command, joint, base, candidate, docket);
  docket.cases =
      plan_cases(joint, docket.variants, command.scope.selection, Purpose::gating,
                 [&](const std::string& algorithm) -> const Roster& {
                   return candidate.catalog().find_suite(algorithm) != nullptr ? candidate : base;
                 });

  const std::vector<CaseGroup> case_groups = group_by_pixels(docket.cases);
  docket.groups.resize(case_groups.size());
  // Dealing variant by variant gives each shard its share of the ones that really run, and does
  // not depend on which those are on this machine.
  std::int64_t dealt = 0;
  for (std::size_t m = 0; m < docket.variants.size(); ++m) {
    const VariantInfo& variant = docket.variants[m];
    const Match match{docket.base_variants[m].name, variant.name};
    for (std::size_t g = 0; g < case_groups.size(); ++g) {
      for (const Case& the_case : case_groups[g]) {
        if (the_case.algorithm != variant.algorithm()) continue;
        if (!meets(variant, the_case, case_groups[g])) continue;
        Trial trial = make_trial(command, match, the_case, base, candidate);
        if (!trial.decided && trial.base.entry.outcome.ok() && trial.candidate.entry.outcome.ok()) {
          ++docket.compared;
          note_handicaps(trial, docket.warnings);
        }
        if (command.shard.takes(dealt++)) docket.groups[g].push_back(std::move(trial));
      }
    }
  }
  std::erase_if(docket.groups, std::mem_fn(&TrialGroup::empty));
  return docket;
}

}  // namespace pixbench
