#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/measure/scope.h"
#include "harness/measure/worker_set.h"

namespace pixbench {

/// Asks workers for plans, and keeps their processes between requests.
class CasePlanner {
 public:
  /// Throws as `plan_case` does.
  Plan plan(const WorkerSet& workers, const Case& the_case);

 private:
  std::map<const WorkerProgram*, WorkerProcess> processes_;
};

/// Returns the cases that the flags give these variants. `workers_of` returns the workers that plan
/// an algorithm's cases. Throws `InputError`.
std::vector<Case> plan_cases(const Catalog& catalog, const std::vector<VariantInfo>& variants,
                             const Selection& selection, Purpose purpose,
                             const std::function<const WorkerSet&(const std::string&)>& workers_of,
                             Progress& progress);

/// A set of workers, with the variants and cases that a command's flags pick from them.
class ResolvedSelection : public WorkerSet {
 public:
  /// Throws `InputError`.
  ResolvedSelection(const Scope& scope, Purpose purpose, Progress& progress);

  [[nodiscard]] const Scope& scope() const { return scope_; }
  [[nodiscard]] const std::vector<VariantInfo>& variants() const { return variants_; }
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }
  [[nodiscard]] std::vector<const VariantInfo*> variants_of(const std::string& algorithm) const;

 private:
  Scope scope_;
  std::vector<VariantInfo> variants_;
  std::vector<Case> cases_;
};

}  // namespace pixbench
