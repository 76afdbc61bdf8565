#include "harness/engines/history/findings.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>

#include <boost/range/adaptor/reversed.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/engines/history/step_commands.h"
#include "harness/model/gate.h"
#include "harness/stats/change_points.h"

namespace pixbench {
namespace {

const double least_slowdown = std::log1p(default_threshold);
// Every range of gates in a chain is tested, so a creep must exceed a wider margin than a single
// test would need.
constexpr double margins_for_creep = 1.75;
// This limit keeps the search linear in time. A longer creep is reported as several.
constexpr int most_gates_in_creep = 200;

std::vector<Step> steps_among(const std::vector<Point>& points, const Series& series,
                              const History& history) {
  std::vector<double> times(points.size());
  std::transform(points.begin(), points.end(), times.begin(), std::mem_fn(&Point::best_s));
  const auto entry_at = [&](std::size_t index) { return points[index].entry; };
  std::vector<Step> steps;
  for (const ChangePoint& found : find_change_points(times)) {
    Step step{entry_at(found.index - 1), entry_at(found.index), entry_at(found.earliest - 1),
              entry_at(found.latest),    found.before,          found.after};
    // Gate the whole range in which the step may lie, since a gate that missed the commit by one
    // would dismiss a real step.
    const std::string& good = history.entries[step.surely_before].commit;
    const std::string& bad = history.entries[step.surely_after].commit;
    step.confirm = confirming_command(series, good, bad);
    step.bisect = bisecting_command(series, good, bad, step.ratio(), false);
    steps.push_back(std::move(step));
  }
  double least_later_s = std::numeric_limits<double>::infinity();
  for (Step& step : boost::adaptors::reverse(steps)) {
    step.undone = step.ratio() > 1 && std::log(least_later_s / step.before_s) < least_slowdown;
    least_later_s = std::min(least_later_s, step.after_s);
  }
  return steps;
}

/// Times compare only within one timing method, so a change of method is never a step.
void find_steps(Series& series, const History& history) {
  std::map<TimingMethod, std::vector<Point>> by_method;
  for (const Point& point : series.points) by_method[point.method].push_back(point);
  for (const auto& [method, points] : by_method) {
    const std::vector<Step> steps = steps_among(points, series, history);
    series.steps.insert(series.steps.end(), steps.begin(), steps.end());
  }
  std::sort(series.steps.begin(), series.steps.end(),
            [](const Step& a, const Step& b) { return a.entry < b.entry; });
}

std::string difference(const Point& older, const Point& newer, const History& history) {
  const Build& before = history.builds[older.build];
  const Build& after = history.builds[newer.build];
  std::vector<std::string> parts;
  const auto note = [&](const std::string& what, const std::string& was, const std::string& is) {
    if (was != is)
      parts.push_back(
          fmt::format("{}: {} → {}", what, was.empty() ? "none" : was, is.empty() ? "none" : is));
  };
  note("timing method", timing_method_name(older.method), timing_method_name(newer.method));
  note("compiler", before.compiler, after.compiler);
  note("flags", before.flags, after.flags);
  std::map<std::string, std::pair<std::string, std::string>> libraries;
  for (const auto& [name, version] : before.libraries) libraries[name].first = version;
  for (const auto& [name, version] : after.libraries) libraries[name].second = version;
  for (const auto& [name, versions] : libraries) note(name, versions.first, versions.second);
  return fmt::format("{}", fmt::join(parts, "; "));
}

void find_marks(Series& series, const History& history) {
  for (std::size_t i = 1; i < series.points.size(); ++i) {
    const Point& before = series.points[i - 1];
    const Point& point = series.points[i];
    if (point.build != before.build || point.method != before.method)
      series.marks.push_back(
          {point.entry, difference(before, point, history), point.method != before.method});
  }
}

/// Merges gates of the same two commits into one link, which has their mean change.
void pool_repeats(std::vector<Link>& links, const History& history) {
  std::vector<Link> pooled;
  std::map<std::pair<std::string, std::string>, std::pair<std::size_t, double>> seen;
  for (const Link& link : links) {
    const HistoryEntry& entry = history.entries[link.entry];
    auto& [index, count] =
        seen.try_emplace({entry.base_commit, entry.commit}, pooled.size(), 0).first->second;
    if (count == 0) pooled.push_back({link.entry});
    Link& mean = pooled[index];
    mean.change = (count * mean.change + link.change) / (count + 1);
    mean.margin = std::hypot(count * mean.margin, link.margin) / (count + 1);
    ++count;
  }
  links = std::move(pooled);
}

/// Puts each link after the link of its base commit. Sorting by time is not enough, since a rebase
/// gives many commits the same time, and their gates may start in any order.
void put_parents_first(std::vector<Link>& links, const History& history) {
  std::map<std::string, std::size_t> link_to;
  for (std::size_t i = 0; i < links.size(); ++i)
    link_to.emplace(history.entries[links[i].entry].commit, i);
  std::vector<Link> ordered;
  std::vector<bool> placed(links.size());
  for (std::size_t i = 0; i < links.size(); ++i) {
    const std::int64_t time = history.entries[links[i].entry].time;
    const auto from = std::ssize(ordered);
    for (std::size_t next = i; !placed[next] && history.entries[links[next].entry].time == time;) {
      placed[next] = true;
      ordered.push_back(links[next]);
      const auto parent = link_to.find(history.entries[links[next].entry].base_commit);
      if (parent != link_to.end()) next = parent->second;
    }
    std::reverse(ordered.begin() + from, ordered.end());
  }
  links = std::move(ordered);
}

void chain_links(std::vector<Link>& links, const History& history) {
  std::map<std::string, std::size_t> link_to;
  for (std::size_t i = 0; i < links.size(); ++i) {
    Link& link = links[i];
    const HistoryEntry& entry = history.entries[link.entry];
    if (const auto parent = link_to.find(entry.base_commit); parent != link_to.end())
      link.parent = parent->second;
    const Link before = link.parent ? links[*link.parent] : Link{};
    link.total_change = before.total_change + link.change;
    link.total_margin = std::hypot(before.total_margin, link.margin);
    // If two links end at the same commit, prefer the one that continues a chain.
    if (link.parent || !link_to.contains(entry.commit)) link_to[entry.commit] = i;
  }
}

double least_change(const Creep& creep) { return creep.change - margins_for_creep * creep.margin; }

/// Among the ranges of gates that end at link `last`, returns the one with the strongest evidence
/// of a slowdown, if any shows one.
std::optional<Creep> creep_up_to(const std::vector<Link>& links, std::size_t last) {
  std::optional<Creep> best;
  Creep stretch{.last = last};
  double squares = 0;
  for (std::optional<std::size_t> at = last; at && stretch.gates < most_gates_in_creep;
       at = links[*at].parent) {
    stretch.first = *at;
    ++stretch.gates;
    stretch.change += links[*at].change;
    squares += links[*at].margin * links[*at].margin;
    stretch.margin = std::sqrt(squares);
    if (stretch.change > least_slowdown && least_change(stretch) > (best ? least_change(*best) : 0))
      best = stretch;
  }
  return best;
}

bool was_undone(const Creep& creep, const std::vector<Link>& links) {
  for (std::size_t at = creep.last + 1; at < links.size() && links[at].parent; ++at) {
    const double left = creep.change + links[at].total_change - links[creep.last].total_change;
    if (left < std::min(least_slowdown, creep.change / 4)) return true;
  }
  return false;
}

/// Finds the ranges of gates with the strongest evidence of a slowdown, and keeps those that do not
/// overlap a stronger one.
void find_creeps(Series& series, const History& history) {
  const std::vector<Link>& links = series.links;
  std::vector<Creep> found;
  for (std::size_t last = 0; last < links.size(); ++last) {
    if (const std::optional<Creep> creep = creep_up_to(links, last)) found.push_back(*creep);
  }
  std::stable_sort(found.begin(), found.end(), [](const Creep& a, const Creep& b) {
    return least_change(a) > least_change(b);
  });
  for (Creep& creep : found) {
    const auto overlaps = [&](const Creep& other) {
      return other.first <= creep.last && creep.first <= other.last;
    };
    if (std::any_of(series.creeps.begin(), series.creeps.end(), overlaps)) continue;
    creep.undone = was_undone(creep, links);
    const std::string& good = history.entries[links[creep.first].entry].base_commit;
    const std::string& bad = history.entries[links[creep.last].entry].commit;
    creep.confirm = confirming_command(series, good, bad);
    creep.bisect = bisecting_command(series, good, bad, std::exp(creep.change), true);
    series.creeps.push_back(creep);
  }
}

}  // namespace

void add_findings(Series& series, const History& history) {
  find_steps(series, history);
  find_marks(series, history);
  pool_repeats(series.links, history);
  put_parents_first(series.links, history);
  chain_links(series.links, history);
  find_creeps(series, history);
}

}  // namespace pixbench
