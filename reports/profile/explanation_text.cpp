#include "reports/profile/explanation_text.h"

#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/base/text.h"
#include "reports/profile/flame_graph.h"

namespace pixbench {
namespace {

constexpr std::size_t most_functions_in_lines = 3;
constexpr std::size_t most_differences_in_lines = 8;

std::string signed_time_text(double seconds) {
  return (seconds < 0 ? "-" : "+") + time_text(std::abs(seconds));
}

std::string growth_interval_text(const FunctionChange& change) {
  return signed_time_text(change.growth_interval_s[0]) + " to " +
         signed_time_text(change.growth_interval_s[1]);
}

std::string remark_on(const FunctionChange& change, const Quote& quote) {
  if (change.name == waiting_name)
    return "No thread was working in that time: they slept, or waited for each other or for a CPU.";
  std::vector<std::string> remarks;
  if (!change.within.empty())
    remarks.push_back(fmt::format("Most of that is in {}.", quote(change.within)));
  if (change.same_instructions.value_or(false))
    remarks.emplace_back("Its instructions are unchanged.");
  return fmt::format("{}", fmt::join(remarks, " "));
}

std::string growth_line(const FunctionChange& change, const Quote& quote) {
  const std::string remark = remark_on(change, quote);
  return fmt::format("{}{} grew by {} a call ({}), from {} to {}.{}{}", quote(change.name),
                     change.line.empty() ? "" : " at " + quote(change.line),
                     time_text(change.growth_s()), growth_interval_text(change),
                     time_text(change.base_s), time_text(change.candidate_s),
                     remark.empty() ? "" : " ", remark);
}

std::string layout_line(const SideDifference& moved, const Quote& quote) {
  return fmt::format(
      "The hot code has the same instructions at another address ({} moved from {} to {}), so "
      "layout "
      "is the likely cause. Align both builds with -falign-functions=64 -falign-loops=64. Changed "
      "data can also make unchanged code slower.",
      quote(moved.what), quote(moved.base), quote(moved.candidate));
}

std::string undecided_line(const Explanation& explanation) {
  return fmt::format(
      "The profile cannot tell which function grew. In {} it measured {} a call for "
      "the base, and {} for the candidate.",
      counted(explanation.pairs, "pair"), time_text(explanation.base_s),
      time_text(explanation.candidate_s));
}

std::string unexplained_line(const std::string& reason, const Quote& quote) {
  return fmt::format("There is no explanation: {}.", quote(reason));
}

}  // namespace

std::vector<std::string> explanation_lines(const std::optional<Explanation>& explanation,
                                           const std::string& unexplained, const Quote& quote) {
  std::vector<std::string> lines;
  if (!explanation) {
    if (!unexplained.empty()) lines.push_back(printable(unexplained_line(unexplained, quote)));
    return lines;
  }
  const auto& [functions, shrunk] = std::tie(explanation->functions, explanation->shrunk);
  if (explanation->layout) lines.push_back(layout_line(*explanation->layout, quote));
  if (functions.empty()) lines.push_back(undecided_line(*explanation));
  for (std::size_t i = 0; i < std::min(functions.size(), most_functions_in_lines); ++i)
    lines.push_back(growth_line(functions[i], quote));
  if (!shrunk.empty())
    lines.push_back(fmt::format("{} shrank by {} a call.", quote(shrunk.front().name),
                                time_text(-shrunk.front().growth_s())));
  std::vector<std::string> differences;
  for (const auto& [what, base, candidate] : explanation->differences) {
    if (differences.size() < most_differences_in_lines)
      differences.push_back(
          fmt::format("{} went from {} to {}", quote(what), quote(base), quote(candidate)));
  }
  if (!differences.empty()) lines.push_back(fmt::format("Also, {}.", fmt::join(differences, "; ")));
  for (const std::string& note : explanation->notes) lines.push_back(quote(note));
  for (std::string& line : lines) line = printable(line);
  return lines;
}

PageObject explanation_view(const std::optional<Explanation>& explanation,
                            const std::string& unexplained) {
  const Quote plain = std::identity();
  if (!explanation) return {{"remarks", text_list(explanation_lines({}, unexplained))}};
  std::vector<std::string> remarks = explanation->notes;
  if (explanation->functions.empty()) remarks.insert(remarks.begin(), undecided_line(*explanation));
  if (explanation->layout)
    remarks.insert(remarks.begin(), layout_line(*explanation->layout, plain));
  PageList functions;
  for (const auto* changes : {&explanation->functions, &explanation->shrunk}) {
    for (const FunctionChange& change : *changes) {
      functions.emplace_back(PageObject{{"name", change.name},
                                        {"line", change.line},
                                        {"base", time_text(change.base_s)},
                                        {"candidate", time_text(change.candidate_s)},
                                        {"growth", signed_time_text(change.growth_s())},
                                        {"interval", growth_interval_text(change)},
                                        {"remark", remark_on(change, plain)}});
    }
  }
  PageList differences;
  for (const auto& [what, base, candidate] : explanation->differences)
    differences.emplace_back(PageObject{{"what", what}, {"base", base}, {"candidate", candidate}});
  return {
      {"remarks", text_list(remarks)},
      {"has_functions", !functions.empty()},
      {"functions", functions},
      {"confidence", fmt::format("{:.1f}%", std::floor(1000 * explanation->confidence) / 10)},
      {"has_differences", !differences.empty()},
      {"differences", differences},
      {"graph", flame_graph(explanation->call_tree, true)},
      {"method", fmt::format("Both sides were profiled by turns, in {}, with the {} sampler: {} "
                             "and {} a call.",
                             counted(explanation->pairs, "pair"),
                             sampler_names.at(static_cast<std::size_t>(explanation->sampler)),
                             time_text(explanation->base_s), time_text(explanation->candidate_s))}};
}

}  // namespace pixbench
