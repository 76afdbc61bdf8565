#include "harness/engines/gate/case_matching.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "datasets/recipes.h"
#include "harness/cases/knobs.h"
#include "harness/cases/parameters.h"

namespace pixbench {
namespace {

std::string case_key(const Case& the_case) {
  return fmt::format("{} {} {} {} {}", the_case.pixels_key(), the_case.threads,
                     the_case.isa.value_or(""), the_case.device.value_or(-1),
                     the_case.ranks.value_or(0));
}

/// Throws `InputError` if the suite is not defined for the case's pixels.
void require_defined(const SuiteInfo& suite, const Case& the_case) {
  const Shape& shape = the_case.shape;
  if (std::count(suite.types.begin(), suite.types.end(), shape.type) == 0)
    throw InputError(fmt::format("it has no {} form", type_name(shape.type)));
  if (suite.planes != 0 && suite.planes != shape.planes)
    throw InputError(fmt::format("it needs {} planes", suite.planes));
  const Domain content =
      the_case.image ? the_case.image->content : find_dataset(the_case.dataset)->needs;
  if (is_floating(shape.type) && content > suite.domain)
    throw InputError("it is not defined for the values in " + the_case.dataset);
}

/// A parameter that only one build has is taken to mean the other's behaviour at its default.
ParamValues translate_params(const Case& the_case, const SuiteInfo& from, const SuiteInfo& to) {
  const std::vector<std::string> changed =
      changed_params(from, the_case.shape.type, the_case.params);
  ParamValues known;
  for (const auto& [name, value] : the_case.params) {
    if (find_parameter(to, name) != nullptr) {
      known[name] = value;
    } else if (std::count(changed.begin(), changed.end(), name) > 0) {
      throw InputError("it has no parameter " + name);
    }
  }
  return complete_params(to, the_case.shape.type, known);
}

bool is_known(const Catalog& catalog, const std::vector<VariantInfo>& variants,
              const std::string& parameter) {
  return std::any_of(variants.begin(), variants.end(), [&](const VariantInfo& variant) {
    return find_parameter(*catalog.find_suite(variant.algorithm()), parameter) != nullptr;
  });
}

}  // namespace

CaseForm CaseMatcher::translate(const Case& the_case, const WorkerSet& from, const WorkerSet& to) {
  const SuiteInfo* suite = to.catalog().find_suite(the_case.algorithm);
  if (suite == nullptr) return {the_case, Outcome::decline("it has no such algorithm")};
  try {
    require_defined(*suite, the_case);
    Case translated = the_case;
    translated.params =
        translate_params(the_case, *from.catalog().find_suite(the_case.algorithm), *suite);
    translated.plan = planner_.plan(to, translated);
    return {std::move(translated)};
  } catch (const std::runtime_error& error) {
    return {the_case, Outcome::decline(error.what())};
  }
}

std::optional<std::vector<Case>> CaseMatcher::base_cases(
    const std::vector<VariantInfo>& base_variants, const Selection& selection) const {
  std::vector<VariantInfo> own;
  for (const VariantInfo& variant : base_variants) {
    if (const VariantInfo* found = base_.find_variant(variant.name)) own.push_back(*found);
  }
  Selection known = selection;
  std::erase_if(known.settings, [&](const auto& setting) {
    return !is_known(base_.catalog(), own, setting.first);
  });
  Progress silent;
  try {
    return plan_cases(
        base_.catalog(), own, known, Purpose::gating,
        [this](const std::string&) -> const WorkerSet& { return base_; }, silent);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::vector<Case> CaseMatcher::find_cases(const Catalog& joint,
                                          const std::vector<VariantInfo>& variants,
                                          const std::vector<VariantInfo>& base_variants,
                                          Selection selection, Progress& progress) {
  // The knobs are swept last, since the base need not have them.
  const std::vector<KnobValues> knobs = std::exchange(selection.knobs, {});
  const std::optional<std::vector<Case>> older =
      &base_ == &candidate_ ? std::nullopt : base_cases(base_variants, selection);
  std::vector<Case> cases;
  try {
    cases = plan_cases(
        joint, variants, selection, Purpose::gating,
        [this](const std::string& algorithm) -> const WorkerSet& {
          return candidate_.catalog().find_suite(algorithm) != nullptr ? candidate_ : base_;
        },
        progress);
  } catch (const InputError&) {
    // If the base takes all the flags, the candidate has dropped every case that they select.
    const bool base_takes_flags =
        older &&
        std::all_of(selection.settings.begin(), selection.settings.end(), [&](const auto& setting) {
          return std::any_of(older->begin(), older->end(),
                             [&](const Case& c) { return c.params.contains(setting.first); });
        });
    if (!base_takes_flags) throw;
  }

  std::set<std::string> keys;
  for (const Case& the_case : cases) keys.insert(case_key(the_case));
  for (const Case& old_case : older.value_or(std::vector<Case>())) {
    auto [the_case, outcome] = translate(old_case, base_, candidate_);
    if (!keys.insert(case_key(the_case)).second) continue;
    if (outcome.ok()) {
      // The label must tell this case from one that has the candidate's new defaults.
      for (const std::string& name : changed_params(*joint.find_suite(the_case.algorithm),
                                                    the_case.shape.type, the_case.params))
        the_case.named_params[name] = the_case.params.at(name);
    } else {
      refused_by_candidate_[the_case.pixels_key()] = outcome;
    }
    dropped_.insert(case_key(the_case));
    cases.push_back(std::move(the_case));
  }
  return sweep_knobs(cases, variants, knobs);
}

bool CaseMatcher::is_dropped(const Case& the_case) const {
  return dropped_.contains(case_key(the_case));
}

CaseForm CaseMatcher::for_candidate(const Case& the_case) const {
  const auto refusal = refused_by_candidate_.find(the_case.pixels_key());
  return {the_case, refusal == refused_by_candidate_.end() ? Outcome{} : refusal->second};
}

CaseForm CaseMatcher::for_base(const Case& the_case) {
  const std::string key = the_case.pixels_key();
  if (&base_ == &candidate_ || refused_by_candidate_.contains(key) ||
      candidate_.catalog().find_suite(the_case.algorithm) == nullptr)
    return {the_case};
  if (!base_forms_.contains(key)) base_forms_.emplace(key, translate(the_case, candidate_, base_));
  // Cases with the same pixels differ only in how they are run.
  CaseForm form{the_case, base_forms_.at(key).outcome};
  form.the_case.params = base_forms_.at(key).the_case.params;
  form.the_case.plan = base_forms_.at(key).the_case.plan;
  return form;
}

}  // namespace pixbench
