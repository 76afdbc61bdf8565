#include "harness/measure/check_sentence.h"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pixbench {

std::string tolerance_text(const Tolerance& tolerance) {
  std::vector<std::string> parts;
  if (tolerance.absolute > 0 || tolerance.relative == 0)
    parts.push_back(fmt::to_string(tolerance.absolute));
  if (tolerance.input_share > 0)
    parts.push_back(fmt::format("{} of the largest input", tolerance.input_share));
  if (tolerance.relative > 0) parts.push_back(fmt::format("{} (relative)", tolerance.relative));
  const std::string sum = fmt::format("{}", fmt::join(parts, " plus "));
  return (tolerance.bitwise && sum == "0" ? "identical bits" : sum) +
         (tolerance.outliers > 0
              ? fmt::format(", except for up to {:g}% of the pixels", 100 * tolerance.outliers)
              : "");
}

std::string check_sentence(const SuiteInfo& suite, const Tolerance& tolerance) {
  if (suite.reference_kind == ReferenceKind::none)
    return fmt::format(
        "{} is unchecked: it has no reference, so each variant was compared only with its own "
        "first output.",
        suite.name);
  const std::string limit =
      fmt::format("The tolerance of {} is {}.", suite.name, tolerance_text(tolerance));
  if (suite.reference_kind == ReferenceKind::generator)
    return fmt::format(
        "The reference of {} is its own generator under a plain schedule, which proves the "
        "schedule and not the algorithm. {}",
        suite.name, limit);
  return tolerance.outliers > 0 ? limit : "";
}

}  // namespace pixbench
