#include "reports/results_table.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "reports/result_text.h"
#include "reports/text_table.h"

namespace pixbench {

std::string results_table(const Run& run) {
  TextTable table({"case and variant", ">best", ">median", ">spread", ">MP/s", ">GB/s", ">GFLOP/s",
                   ">of floor", ""});
  std::string failures;
  for (const CaseResults& each : by_case(run)) {
    table.add({each.label});
    const Standing standing = standing_of(each.results);
    const std::vector<const Result*>& leaders = standing.leaders;
    for (const Result* result : each.results) {
      const std::string name = "  " + without_algorithm(result->variant);
      const Outcome& outcome = result->outcome;
      if (outcome.ok()) {
        const MetricTexts t = metric_texts(*result);
        const bool is_tied =
            leaders.size() > 1 && std::count(leaders.begin(), leaders.end(), result) > 0;
        std::vector<std::string> notes{
            is_tied ? "tie for fastest" : "",
            t.with_transfers.empty() ? "" : "with transfers " + t.with_transfers,
            result->reference == "generator" && result->role != "reference"
                ? fmt::format("max error {:.2g}", result->max_error)
                : "",
            t.note};
        std::erase(notes, "");
        table.add({name, t.best, t.median, t.spread, t.megapixels_per_s, t.gigabytes_per_s,
                   t.gigaflops, t.floor_share, fmt::format("{}", fmt::join(notes, "; "))});
      } else if (outcome.failed()) {
        table.add({name, outcome_word(outcome) + ": see below"});
        failures += fmt::format("\n{}: {}\n  case {}\n{}\n  replay: {}\n", result->variant,
                                outcome_word(outcome), result->case_label,
                                indented(outcome.reason, 2), result->replay);
      } else if (outcome.declined) {
        table.add({name, "declined: " + outcome.reason});
      }
    }
    for (const PeerComparison& comparison : standing.against_peers)
      table.add({"  = " + peer_sentence(comparison)});
  }
  for (const std::string& line : missing_results(run)) failures += "\n" + line + "\n";
  for (const auto& [algorithm, notes] : run.algorithms) {
    if (!notes.check.empty()) failures += "\n" + notes.check + "\n";
  }
  return fmt::format("{}{}\n{} in {}.\n", table.text(), printable(failures), outcome_counts(run),
                     duration_text(run.duration_s));
}

std::string outcome_counts(const Run& run) {
  std::map<std::pair<Status, std::string>, int> counts;
  for (const Result& result : run.results)
    ++counts[{result.outcome.status, outcome_word(result.outcome)}];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [outcome, count] : counts)
    parts.push_back(fmt::format("{} {}", count, outcome.second));
  return parts.empty() ? "no results" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace pixbench
