#include "reports/check_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "reports/result_text.h"
#include "reports/text_table.h"

namespace pixbench {
namespace {

std::string failure_text(const std::string& variant, const CheckFailure& failure) {
  std::string text = fmt::format(
      "{}: {}\n  {}: {}, case {}\n{}\n  replay: {}\n", variant, status_name(failure.outcome.status),
      failure.is_smallest ? "smallest failing shape" : "shape", failure.size, failure.case_label,
      indented(failure.outcome.reason, 2), failure.replay);
  if (!failure.images.empty()) text += fmt::format("  images: {}\n", failure.images);
  return text;
}

std::vector<std::string> check_row(const VariantCheck& check) {
  std::string result = check.passed > 0 ? "ok" : "skipped";
  std::string note = check.passed == 0 ? check.decline_reason : "";
  if (check.passed > 0 && check.unchecked) result = "unchecked";
  if (check.deviation.outliers > 0)
    note = fmt::format("up to {:.2g}% outliers", 100 * check.deviation.outliers);
  if (check.skipped > 0) note = fmt::format("{} skipped: {}", check.skipped, check.skip_reason);
  if (check.breaks_requirement) result = "required";
  if (check.failure) result = status_name(check.failure->outcome.status);
  return {check.variant,
          result,
          std::to_string(check.passed),
          std::to_string(check.declined),
          check.passed > 0 ? fmt::format("{:.3g}", check.deviation.max_error) : "",
          fmt::format("{}", fmt::join(check.isas, " ")),
          note};
}

}  // namespace

std::string check_table(const CheckReport& report) {
  TextTable table(
      {"variant", "result", ">passed", ">declined", ">max error", "instruction sets", ""});
  std::string failures;
  for (const VariantCheck& check : report.variants) {
    table.add(check_row(check));
    if (check.failure) failures += "\n" + failure_text(check.variant, *check.failure);
  }
  for (const std::string& notice : report.notices) failures += "\n" + notice + "\n";
  for (const std::string& line : left_out_lines(report.left_out)) failures += "\n" + line + "\n";
  return fmt::format("{}{}\n{} passed, {} failed.\n", table.text(), printable(failures),
                     counted(report.checks_passed(), "check"),
                     counted(report.variants_failed(), "variant"));
}

}  // namespace pixbench
