// Finds the cases of a gate: those of the candidate's presets, and those of the base's.

#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/measure/resolved_selection.h"

namespace pixbench {

/// How one build runs a case, or why it cannot.
struct CaseForm {
  /// This has the parameters that the build knows, and its plan.
  Case the_case;
  Outcome outcome;
};

class CaseMatcher {
 public:
  /// The two may be the same object.
  CaseMatcher(const WorkerSet& base, const WorkerSet& candidate)
      : base_(base), candidate_(candidate) {}

  /// Returns each case in the candidate's form, unless only the base can run it. `joint` is the
  /// candidate's catalog with all that only the base has. Throws `InputError`.
  std::vector<Case> find_cases(const Catalog& joint, const std::vector<VariantInfo>& variants,
                               const std::vector<VariantInfo>& base_variants, Selection selection,
                               Progress& progress);

  // These take a case that `find_cases` returned.

  /// Returns true if only the base's presets have the case.
  [[nodiscard]] bool is_dropped(const Case& the_case) const;
  [[nodiscard]] CaseForm for_candidate(const Case& the_case) const;
  CaseForm for_base(const Case& the_case);

 private:
  /// Returns nothing if the flags mean nothing to the base.
  [[nodiscard]] std::optional<std::vector<Case>> base_cases(
      const std::vector<VariantInfo>& base_variants, const Selection& selection) const;
  CaseForm translate(const Case& the_case, const WorkerSet& from, const WorkerSet& to);

  const WorkerSet& base_;
  const WorkerSet& candidate_;
  CasePlanner planner_;
  std::set<std::string> dropped_;
  /// The key of these two is a case's `pixels_key`.
  std::map<std::string, Outcome> refused_by_candidate_;
  std::map<std::string, CaseForm> base_forms_;
};

}  // namespace pixbench
