#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "harness/engines/compare/speed_ups.h"
#include "harness/engines/compare/stages.h"
#include "harness/model/matching.h"
#include "harness/model/metrics.h"

namespace pixbench {
namespace {

/// Explains why a run has no time for a result of another run.
class Absences {
 public:
  explicit Absences(const Run& run) : run_(run) {
    for (const Result& result : run.results) {
      variants_.insert(result.variant);
      by_name_.emplace(result_name(result), &result);
      names_without_settings_.insert(without_settings(result_name(result)));
    }
  }

  [[nodiscard]] std::string reason_for(const Result& wanted) const {
    if (run_.imported() != wanted.case_label.empty())
      return "checked and unchecked results never match";
    if (!variants_.contains(wanted.variant))
      return !run_.imported() ? "it did not run this variant" : "it has no benchmark of this name";
    // Results are not matched by label, but the label finds the result that a reader expected to
    // match.
    const auto namesake = by_name_.find(result_name(wanted));
    if (namesake == by_name_.end() &&
        names_without_settings_.contains(without_settings(result_name(wanted))))
      return "it did not run this case, but one with other --threads or --isa; --across lines "
             "those up";
    if (namesake == by_name_.end())
      return run_.complete ? "it did not run this case"
                           : "it was interrupted, and did not run this case";
    const Result& own = *namesake->second;
    if (!own.outcome.ok())
      return outcome_word(own.outcome) + ": " +
             own.outcome.reason.substr(0, own.outcome.reason.find('\n'));
    if (own.revision != wanted.revision)
      return fmt::format("it ran revision {} of the algorithm, not {}", own.revision,
                         wanted.revision);
    if (own.input_hash != wanted.input_hash)
      return "its input has other pixels, as another seed or file gives";
    if (own.cache != wanted.cache)
      return fmt::format("its cache was {}, not {}", own.cache, wanted.cache);
    if (own.clock != wanted.clock)
      return fmt::format("its clock was {}, not {}", own.clock, wanted.clock);
    return own.params != wanted.params ? "its parameters differ"
                                       : "its shape, threads, instruction set or device differ";
  }

 private:
  const Run& run_;
  std::set<std::string> variants_;
  std::set<std::string> names_without_settings_;
  std::map<std::string, const Result*> by_name_;
};

std::vector<ComparedRow> matched_rows(const std::vector<LabelledRun>& runs) {
  struct Placed {
    std::size_t run;
    const Result* result;
    std::size_t number;
  };
  Matcher matcher;
  std::vector<Placed> placed;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Result& result : runs[run].run.results) {
      // A pixbench run has many skipped results, which matter only if another run has a time.
      if (!runs[run].run.imported() && result.outcome.status == Status::skipped) continue;
      placed.push_back({run, &result, matcher.add(result_key(result), result)});
    }
  }
  const std::vector<std::string> classes = matcher.classes();
  std::map<std::string, std::size_t> index_of;
  std::vector<ComparedRow> rows;
  for (const auto& [run, result, number] : placed) {
    const auto [known, is_new] = index_of.emplace(classes[number], rows.size());
    if (is_new)
      rows.push_back(
          {result, std::vector<const Result*>(runs.size()), std::vector<std::string>(runs.size())});
    const Result*& cell = rows[known->second].results[run];
    if (result->outcome.ok() && (cell == nullptr || best_s(*result) < best_s(*cell))) cell = result;
  }
  return rows;
}

}  // namespace

void line_up_variants(RunComparison& comparison) {
  comparison.rows = matched_rows(comparison.runs);
  for (ComparedRow& row : comparison.rows)
    row.speed_ups = speed_ups_of(
        row.results, [&](std::size_t run) -> const LabelledRun& { return comparison.runs[run]; });
  for (std::size_t run = 0; run < comparison.runs.size(); ++run) {
    const Absences absences(comparison.runs[run].run);
    std::map<std::string, std::vector<std::string>> names_by_reason;
    for (ComparedRow& row : comparison.rows) {
      if (row.results[run] != nullptr) continue;
      row.reasons[run] = absences.reason_for(*row.subject);
      names_by_reason[row.reasons[run]].push_back(result_name(*row.subject));
    }
    for (auto& [reason, names] : names_by_reason)
      comparison.unmatched.push_back({run, reason, std::move(names)});
  }
}

}  // namespace pixbench
