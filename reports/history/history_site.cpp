#include <cmath>

#include <boost/algorithm/string/replace.hpp>

#include "harness/base/json.h"
#include "reports/history/finding_text.h"
#include "reports/history/history_reports.h"
#include "reports/page.h"

namespace pixbench {
namespace {

// The page embeds every point, so points are stored as small integers: the differences from the
// previous point in entry index and in log time, the latter in these units. history_data.js decodes
// them.
constexpr double units_per_e_fold = 10'000;

std::int64_t packed(double logarithm) { return std::llround(logarithm * units_per_e_fold); }

Json series_data(const Series& series) {
  std::vector<std::int64_t> points;
  std::pair<std::int64_t, std::int64_t> last;
  for (const Point& point : series.points) {
    const std::pair<std::int64_t, std::int64_t> next(point.entry, packed(std::log(point.best_s)));
    points.insert(points.end(), {next.first - last.first, next.second - last.second});
    last = next;
  }
  Json links = Json::array();
  for (const Link& link : series.links)
    links.push_back({link.entry, link.parent, packed(link.change), packed(link.total_change),
                     packed(link.total_margin), link.starts_chain});
  Json steps = Json::array();
  for (const Step& step : series.steps)
    steps.push_back({{"entry", step.entry}, {"before", step.before_s}, {"after", step.after_s}});
  Json marks = Json::array();
  for (const Mark& mark : series.marks)
    marks.push_back(
        {{"entry", mark.entry}, {"text", mark.text}, {"changes_method", mark.changes_method}});
  Json failures = Json::array();
  for (const Lapse& failure : series.failures) failures.push_back(failure.entry);
  return {{"id", series.id},
          {"variant", series.subject.variant},
          {"case", series.subject.case_label},
          {"revision", series.subject.revision},
          {"input", series.subject.input_hash},
          {"cache", series.subject.cache},
          {"machine", machine_text(series.machine)},
          {"branch", series.branch},
          {"checked", series.checked},
          {"points", points},
          {"links", links},
          {"steps", steps},
          {"marks", marks},
          {"failures", failures},
          {"failsNow", series.fails_now},
          {"unmeasured", series.unmeasured},
          {"canTell", series.can_tell}};
}

Json group_data(const FindingGroup& group, const History& history) {
  Json findings = Json::array();
  for (const SeriesFinding& each : group.findings) {
    Json commands = Json::array();
    for (const auto& [name, command] : commands_of(each))
      commands.push_back({{"name", name}, {"text", command}});
    findings.push_back({{"series", each.series},
                        {"label", finding_label(each)},
                        {"sentence", finding_sentence(each, history)},
                        {"commands", commands}});
  }
  return {{"id", group.id},
          {"section", section_of(group)},
          {"title", group_title(group, history)},
          {"alarm", group.raises_alarm()},
          {"entry", group.findings.front().entry},
          {"findings", findings}};
}

}  // namespace

std::string history_site(const History& history, const std::optional<std::string>& commit_url) {
  Json data{
      {"units", units_per_e_fold},
      {"commitUrl", commit_url.value_or(history.url.empty() ? "" : history.url + "/commit/{}")},
      {"entries", Json::array()},
      {"series", Json::array()},
      {"groups", Json::array()}};
  for (const HistoryEntry& entry : history.entries) {
    data["entries"].push_back({{"id", entry.id.substr(0, 10)},
                               {"commit", entry.commit},
                               {"dirty", entry.dirty},
                               {"busy", entry.busy},
                               {"abandoned", entry.abandoned},
                               {"time", entry.time},
                               {"base", entry.base_commit}});
  }
  for (const Series& series : history.series) data["series"].push_back(series_data(series));
  for (const FindingGroup& group : history.groups)
    data["groups"].push_back(group_data(group, history));
  // Escape "<", so that no name can close the script element that holds the data.
  return render_page("history.html",
                     {{"data", boost::replace_all_copy(json_text(data), "<", "\\u003c")},
                      {"headline", history_headline(history)},
                      {"alarm", raises_alarm(history)},
                      {"too_few_runs", if_any(too_few_runs_text(history))},
                      {"hint", acknowledging_hint},
                      {"complaints", text_list(history.complaints)}});
}

}  // namespace pixbench
