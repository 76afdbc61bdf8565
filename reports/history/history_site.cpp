#include <cmath>

#include <boost/algorithm/string/replace.hpp>

#include "harness/base/json.h"
#include "reports/history/history_text.h"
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
                     packed(link.total_margin)});
  Json steps = Json::array();
  for (const Step& step : series.steps)
    steps.push_back({{"entry", step.entry}, {"before", step.before_s}, {"after", step.after_s}});
  Json marks = Json::array();
  for (const Mark& mark : series.marks)
    marks.push_back(
        {{"entry", mark.entry}, {"text", mark.text}, {"changes_method", mark.changes_method}});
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
          {"failures", series.failures}};
}

}  // namespace

std::string history_site(const History& history, const std::optional<std::string>& commit_url) {
  Json data{
      {"units", units_per_e_fold},
      {"commitUrl", commit_url.value_or(history.url.empty() ? "" : history.url + "/commit/{}")},
      {"entries", Json::array()},
      {"series", Json::array()},
      {"incidents", Json::array()}};
  for (const HistoryEntry& entry : history.entries) {
    data["entries"].push_back({{"id", entry.id.substr(0, 10)},
                               {"commit", entry.commit},
                               {"dirty", entry.dirty},
                               {"time", entry.time},
                               {"base", entry.base_commit}});
  }
  for (const Series& series : history.series) data["series"].push_back(series_data(series));
  for (const Incident& each : incidents_of(history)) {
    data["incidents"].push_back({{"series", each.series},
                                 {"entry", each.entry},
                                 {"ratio", each.ratio},

                                 {"undone", each.undone},
                                 {"good", each.good},
                                 {"bad", each.bad},
                                 {"sentence", each.sentence},
                                 {"confirm", each.confirm},
                                 {"bisect", each.bisect}});
  }
  // Escape "<", so that no name can close the script element that holds the data.
  return render_page("history.html",
                     {{"data", boost::replace_all_copy(json_text(data), "<", "\\u003c")},
                      {"complaints", text_list(history.complaints)}});
}

}  // namespace pixbench
