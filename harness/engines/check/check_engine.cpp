#include "harness/engines/check/check_engine.h"

#include <algorithm>
#include <numeric>

#include <fmt/format.h>

#include "harness/base/text.h"
#include "harness/engines/check/checker.h"
#include "harness/measure/check_sentence.h"

namespace pixbench {
namespace {

/// Returns a rough cost. Only the proportions matter, since they give the time left.
double checking_weight(const Case& the_case) {
  return 1e6 +
         std::min(the_case.reference_steps(), 1e8 + static_cast<double>(the_case.plan.bytes()));
}

}  // namespace

CheckReport check_variants(const ResolvedSelection& selected,
                           const std::optional<std::string>& dump_folder, Progress& progress) {
  // Small cases come first, so that a variant's first failure is also its smallest.
  std::vector<Case> cases = selected.cases();
  std::stable_sort(cases.begin(), cases.end(), runs_before);

  CheckReport report{.left_out = selected.left_out()};
  const ProgressPhase phase(
      progress, cases.size(),
      std::transform_reduce(cases.begin(), cases.end(), 0.0, std::plus(), checking_weight));
  for (auto next = cases.begin(); next != cases.end();) {
    const std::string& algorithm = next->algorithm;
    const std::string notice =
        check_sentence(*selected.catalog().find_suite(algorithm), next->plan.tolerance);
    if (!notice.empty()) report.notices.push_back(notice);
    Checker checker(selected, algorithm, progress);
    for (; next != cases.end() && next->algorithm == algorithm; ++next) {
      progress.begin_step(next->label(), checking_weight(*next));
      checker.check(*next);
    }
    const CheckReport own{.variants = checker.finish(dump_folder)};
    report.variants.insert(report.variants.end(), own.variants.begin(), own.variants.end());
    // If the command is killed, its log still shows how far it came.
    if (next != cases.end())
      progress.status(fmt::format("{}: {} passed, and {} failed", algorithm,
                                  counted(own.checks_passed(), "check"),
                                  counted(own.variants_failed(), "variant")));
  }
  return report;
}

}  // namespace pixbench
