#include <algorithm>
#include <filesystem>
#include <numeric>

#include <fmt/format.h>

#include "harness/driver/checker.h"
#include "harness/driver/console.h"
#include "harness/driver/replay.h"
#include "harness/system/exit_status.h"
#include "reports/files.h"
#include "reports/text.h"

namespace pixbench {
namespace {

double weight_of(const Case& the_case) {
  return 1e6 +
         std::min(the_case.reference_steps(), 1e8 + static_cast<double>(the_case.plan.bytes()));
}

/// Smallest first, so that a variant's first failure is its smallest; and plainest first.
std::vector<Case> in_checking_order(std::vector<Case> cases) {
  std::stable_sort(cases.begin(), cases.end(), [](const Case& a, const Case& b) {
    // A job lives until the number of ranks changes.
    return std::tuple(a.algorithm, a.ranks, a.shape.pixels()) <
           std::tuple(b.algorithm, b.ranks, b.shape.pixels());
  });
  return cases;
}

std::string explain_failure(const CheckCommand& command, Checker& checker, CheckRecord& record) {
  const Selection& selection = command.scope.selection;
  const bool free_shape = selection.sizes.empty();
  if (free_shape) checker.shrink(record);
  const CheckFailure& failure = *record.failure;
  std::string text = fmt::format(
      "{}: {}\n  {}: {}, case {}\n{}\n  replay: {}\n", record.variant->name,
      status_name(failure.outcome.status), free_shape ? "smallest failing shape" : "shape",
      failure.the_case.size_text(), failure.the_case.label(), indented(failure.outcome.reason, 2),
      replay_command("check", command.scope, *record.variant, failure.the_case, failure.entry));
  if (command.dump && failure.outcome.status == Status::wrong) {
    const std::string folder = std::filesystem::path(*command.dump) / record.variant->name;
    checker.dump(record, folder);
    text += fmt::format("  images: {}\n", folder);
  }
  return text;
}

std::vector<std::string> table_row(const CheckRecord& record, bool required) {
  std::string verdict = record.passed > 0 ? "ok" : "skipped";
  std::string note = record.passed == 0 ? record.decline_reason : "";
  if (record.skipped > 0) note = fmt::format("{} skipped: {}", record.skipped, record.skip_reason);
  if (required) verdict = "required";
  if (record.failure) verdict = status_name(record.failure->outcome.status);
  return {record.variant->name,
          verdict,
          std::to_string(record.passed),
          std::to_string(record.declined),
          record.passed > 0 ? fmt::format("{:.3g}", record.max_error) : "",
          fmt::format("{}", fmt::join(record.isas, " ")),
          note};
}

}  // namespace

int execute(const CheckCommand& command) {
  const Selection& selection = command.scope.selection;
  const Fleet fleet(command.scope, Purpose::checking);
  if (command.dump) require_writable_folder(*command.dump, {});
  const std::vector<Case> cases = in_checking_order(fleet.cases());

  TextTable table(
      {"variant", "result", ">passed", ">declined", ">max error", "instruction sets", ""});
  std::string failures;
  int passed = 0;
  int failed = 0;
  {
    Progress progress(
        cases.size(),
        std::transform_reduce(cases.begin(), cases.end(), 0.0, std::plus(), weight_of), 10);
    for (auto next = cases.begin(); next != cases.end();) {
      const std::string& algorithm = next->algorithm;
      Checker checker(fleet, algorithm, selection.seed);
      for (; next != cases.end() && next->algorithm == algorithm; ++next) {
        progress.begin_step(next->label(), weight_of(*next));
        checker.check(*next);
      }
      for (CheckRecord& record : checker.records()) {
        const bool required =
            record.skipped > 0 &&
            breaks_requirement(selection, record.variant->name, Outcome::skip({}));
        if (record.failure) failures += "\n" + explain_failure(command, checker, record);
        table.add(table_row(record, required));
        passed += record.passed;
        failed += record.failure || required ? 1 : 0;
      }
    }
  }
  fmt::print("{}{}\n{} passed, {} failed.\n", table.text(), printable(failures),
             counted(passed, "check"), counted(failed, "variant"));
  if (failed > 0) return exit_status::failed;
  return passed > 0 ? exit_status::fine : exit_status::all_skipped;
}

}  // namespace pixbench
