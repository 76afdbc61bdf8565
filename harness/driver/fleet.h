#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/cases/case.h"
#include "harness/driver/commands.h"
#include "harness/driver/roster.h"

namespace pixbench {

/// The cases that the flags give these variants. `roster_of` an algorithm says whose worker plans
/// them. Prints notices. Throws `InputError`.
std::vector<Case> plan_cases(const Catalog& catalog, const std::vector<VariantInfo>& variants,
                             const Selection& selection, Purpose purpose,
                             const std::function<const Roster&(const std::string&)>& roster_of);

/// The workers at hand, and the variants and cases that a command's flags pick from them.
class Fleet : public Roster {
 public:
  /// Prints notices and warnings. Throws `InputError`.
  Fleet(const Scope& scope, Purpose purpose);

  [[nodiscard]] const std::vector<VariantInfo>& variants() const { return variants_; }
  [[nodiscard]] const std::vector<Case>& cases() const { return cases_; }

  [[nodiscard]] std::vector<const VariantInfo*> variants_of(const std::string& algorithm) const;

 private:
  std::vector<VariantInfo> variants_;
  std::vector<Case> cases_;
};

}  // namespace pixbench
