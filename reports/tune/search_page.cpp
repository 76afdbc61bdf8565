#include "reports/tune/search_page.h"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "harness/base/knob_text.h"
#include "harness/base/text.h"
#include "harness/model/matching.h"
#include "reports/log_plot.h"

namespace pixbench {
namespace {

PageObject progress_plot(const Search& search) {
  // The very first candidates would stretch a logarithmic axis.
  const auto plotted_seconds = [&](double seconds) {
    return std::max(seconds, search.is_of_knobs() ? 0.01 : 1.0);
  };
  // The search has only ratios, so the start's time in the final run gives the scale.
  const double start_estimate_s = *search.candidates[search.start].estimate_s;
  const double to_ms = 1e3 * search.start_s.value_or(start_estimate_s) / start_estimate_s;
  const double begin = plotted_seconds(search.candidates.front().at_s);
  const double end = plotted_seconds(search.search_s);
  Trace others{.hue = 11, .line = false};
  Trace best{.hue = 0, .dots = false};
  for (std::size_t index = 0; index < search.candidates.size(); ++index) {
    const Candidate& candidate = search.candidates[index];
    if (!candidate.estimate_s) continue;
    const PlotPoint point{plotted_seconds(candidate.at_s), *candidate.estimate_s * to_ms,
                          fmt::format("{}: {}, {} ms", index, candidate.origin,
                                      three_digits(*candidate.estimate_s * to_ms))};
    others.points.push_back(point);
    if (candidate.fate != Fate::best) continue;
    if (!best.points.empty()) best.points.push_back({point.x, best.points.back().y});
    best.points.push_back(point);
  }
  if (!best.points.empty()) best.points.push_back({end, best.points.back().y});

  LogPlot plot{"The best time against search time", "seconds of search", "ms", {others, best}};
  PageList keys{
      PageObject{{"hue", hue_class(0)}, {"name", "the best so far, as the search saw it"}},
      PageObject{{"hue", hue_class(11)}, {"name", "a candidate"}}};
  std::size_t hue = 0;
  const auto add_line = [&](const std::string& name, double seconds) {
    hue = hue % 10 + 1;
    plot.traces.push_back(
        {.hue = hue, .dots = false, .points = {{begin, 1e3 * seconds}, {end, 1e3 * seconds}}});
    keys.emplace_back(PageObject{{"hue", hue_class(hue)}, {"name", name}});
  };
  if (search.best_s) add_line("the winner, timed again", *search.best_s);
  for (const auto& [name, seconds] : search.variants) add_line(without_algorithm(name), seconds);
  PageObject data = plot_data(plot);
  data["keys"] = keys;
  return data;
}

PageList standings(const Search& search) {
  if (!search.best_s || !search.start_s) return {};
  std::multimap<double, std::string> by_time{{*search.best_s, "the winner"},
                                             {*search.start_s, "the start"}};
  for (const auto& [name, seconds] : search.variants)
    by_time.emplace(seconds, without_algorithm(name));
  PageList rows;
  for (const auto& [seconds, name] : by_time)
    rows.emplace_back(PageObject{{"name", name},
                                 {"time", time_text(seconds)},
                                 {"ratio", three_digits(seconds / *search.best_s)}});
  return rows;
}

}  // namespace

std::string search_headline(const Search& search) {
  const auto valid = std::count_if(search.candidates.begin(), search.candidates.end(),
                                   std::mem_fn(&Candidate::is_valid));
  const std::string effort =
      fmt::format("{} in {}, {} valid.", counted(std::ssize(search.candidates), "candidate"),
                  duration_text(search.search_s), valid);
  if (!search.complete) return "The search is unfinished, and nothing is confirmed. " + effort;
  const char* start = search.is_against_own ? "the generator's own schedule" : "the start";
  if (search.winner == search.start)
    return fmt::format("Nothing was confirmed as faster than {}. {}", start, effort);
  const std::string knobs = knobs_text(search.candidates.at(search.winner.value()).knobs);
  return fmt::format("The winner{} is {} times as fast as {}. {}",
                     knobs.empty() ? "" : ", " + knobs + ",",
                     three_digits(search.speedup.value_or(1)), start, effort);
}

std::string search_page(const Search& search) {
  PageList rows;
  for (std::size_t index = 0; index < search.candidates.size(); ++index) {
    const Candidate& candidate = search.candidates[index];
    rows.emplace_back(PageObject{
        {"number", std::to_string(index)},
        {"origin", candidate.origin},
        {"knobs", knobs_text(candidate.knobs)},
        {"fate", index == search.winner
                     ? "winner"
                     : std::string(fate_names.at(static_cast<std::size_t>(candidate.fate)))},
        {"invalid", PageData(!candidate.is_valid())},
        {"estimate", candidate.estimate_s ? time_text(*candidate.estimate_s) : ""},
        {"estimate_s", fmt::format("{}", candidate.estimate_s.value_or(1e9))},
        {"compile_s", fmt::format("{:.1f}", candidate.compile_s)},
        {"reason", if_any(printable(candidate.reason))}});
  }
  return render_page("tune.html", {{"case", search.case_label},
                                   {"like", search.like},
                                   {"of_knobs", PageData(search.is_of_knobs())},
                                   {"cpu", search.cpu},
                                   {"started", search.started},
                                   {"headline", search_headline(search)},
                                   {"tone", search.complete ? "good" : "doubt"},
                                   {"complete", PageData(search.complete)},
                                   {"plot", progress_plot(search)},
                                   {"standings", standings(search)},
                                   {"rows", rows}});
}

}  // namespace pixbench
