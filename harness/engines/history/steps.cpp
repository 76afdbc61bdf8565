#include "harness/engines/history/steps.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/stats/change_points.h"
#include "harness/stats/summary.h"

namespace pixbench {
namespace {

/// Runs without a clean commit count as one job if the pause between them is this much shorter than
/// the series' long pauses.
constexpr std::int64_t pauses_in_long_pause = 20;
constexpr std::int64_t longest_pause_in_job_s = 3600;
constexpr double deviations_for_clear_excess = 6;
constexpr double least_clear_ratio = 1.1;
/// A runner that is always busy must not hide a regression for ever.
constexpr std::size_t most_commits_excused_by_load = 9;
constexpr double most_ratio_excused_by_load = 3;

std::int64_t pause_between(const Point& a, const Point& b, const History& history) {
  return std::abs(history.entries[b.entry].started - history.entries[a.entry].started);
}

std::int64_t longest_pause_in_job(const std::vector<Point>& points, const History& history) {
  std::vector<std::int64_t> pauses{0};
  for (std::size_t i = 1; i < points.size(); ++i)
    pauses.push_back(pause_between(points[i - 1], points[i], history));
  const auto long_pause = pauses.begin() + std::ssize(pauses) * 19 / 20;
  std::nth_element(pauses.begin(), long_pause, pauses.end());
  return std::min(*long_pause / pauses_in_long_pause, longest_pause_in_job_s);
}

/// Returns the median of the repeats. Busy runs count only if there is no other.
CommitTime pool_points(std::span<const Point> repeats, const History& history) {
  const auto is_busy = [&](const Point& point) { return history.entries[point.entry].busy; };
  const Point& first = repeats.front();
  CommitTime pooled{first.entry,   repeats.back().entry, first.best_s,
                    first.floor_s, first.method,         std::ranges::all_of(repeats, is_busy)};
  if (repeats.size() == 1) return pooled;
  std::vector<double> times, floors;
  for (const Point& point : repeats) {
    if (is_busy(point) && !pooled.busy) continue;
    times.push_back(point.best_s);
    floors.push_back(point.floor_s);
  }
  pooled.best_s = summarise(times).median;
  pooled.floor_s = summarise(floors).median;
  return pooled;
}

std::vector<CommitTime> pool_commits(std::vector<Point> points, const History& history) {
  const std::int64_t longest_pause_s = longest_pause_in_job(points, history);
  const auto repeats = [&](const Point& a, const Point& b) {
    const HistoryEntry &older = history.entries[a.entry], &newer = history.entries[b.entry];
    if (older.commit != newer.commit || older.dirty != newer.dirty) return false;
    return (!newer.commit.empty() && !newer.dirty) ||
           pause_between(a, b, history) < longest_pause_s;
  };
  // Uncommitted changes come after their commit, whenever they ran.
  const auto rank = [&](const Point& point) {
    return std::pair(history.position_of(point.entry), history.entries[point.entry].dirty);
  };
  std::ranges::stable_sort(points, {}, rank);
  std::vector<CommitTime> pooled;
  for (auto first = points.begin(); first != points.end();) {
    auto last = std::adjacent_find(first, points.end(), std::not_fn(repeats));
    if (last != points.end()) ++last;
    pooled.push_back(pool_points({first, last}, history));
    first = last;
  }
  return pooled;
}

std::vector<double> times_in(std::span<const CommitTime> commits) {
  std::vector<double> times(commits.size());
  std::ranges::transform(commits, times.begin(), &CommitTime::best_s);
  return times;
}

double busy_share(std::span<const CommitTime> commits) {
  return static_cast<double>(std::ranges::count(commits, true, &CommitTime::busy)) /
         static_cast<double>(commits.size());
}

/// Returns the least ratio to the usual time that noise cannot explain, as a logarithm.
double clear_excess(double noise) {
  return std::max(deviations_for_clear_excess * noise, std::log(least_clear_ratio));
}

/// Finds a slowdown that has not come to rest. Its commits share no level, so to the search for
/// change points each is an outlier.
std::optional<Step> rise_in(std::span<const CommitTime> commits) {
  constexpr std::size_t longest_rise = 100, commits_before = 20;
  commits = commits.last(std::min(commits.size(), longest_rise + commits_before));
  const std::vector<double> all = times_in(commits);
  const std::span<const double> times = all;
  for (std::size_t clear = least_points_at_level + 1; clear + least_points_at_level <= times.size();
       ++clear) {
    const std::span<const double> before = times.first(clear).last(std::min(clear, commits_before));
    const double usual_s = summarise(before).median, noise = noise_of(before);
    if (std::log(std::ranges::min(times.subspan(clear)) / usual_s) < clear_excess(noise)) continue;
    std::size_t start = clear;
    while (start > 1 && std::log(times[start - 1] / usual_s) > 2 * noise) --start;
    const std::size_t good = commits[start - 1].last_entry;
    return Step{good,    commits[start].first_entry,
                good,    commits[clear].first_entry,
                usual_s, summarise(times.last(least_points_at_level)).median,
                noise,   commits.front().method};
  }
  return std::nullopt;
}

std::vector<Step> steps_among(std::span<const CommitTime> commits) {
  const std::vector<double> times = times_in(commits);
  const std::vector<ChangePoint> found = find_change_points(times);
  const double noise = found.empty() ? 0 : noise_of(times);
  std::vector<Step> steps;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const ChangePoint& point = found[i];
    Step step{commits[point.index - 1].last_entry,
              commits[point.index].first_entry,
              commits[point.earliest - 1].last_entry,
              commits[point.latest].first_entry,
              point.before,
              point.after,
              noise,
              commits.front().method};
    const std::size_t begin = i == 0 ? 0 : found[i - 1].index;
    const std::size_t end = i + 1 == found.size() ? commits.size() : found[i + 1].index;
    double faster = busy_share(commits.subspan(begin, point.index - begin));
    double slower = busy_share(commits.subspan(point.index, end - point.index));
    if (step.ratio() < 1) std::swap(faster, slower);
    const std::size_t slow_commits = step.ratio() > 1 ? end - point.index : point.index - begin;
    if (slower == 1 && faster < 0.5 && slow_commits <= most_commits_excused_by_load &&
        std::abs(std::log(step.ratio())) <= std::log(most_ratio_excused_by_load))
      step.cause = Step::Cause::load;
    steps.push_back(std::move(step));
  }
  if (const auto rise = rise_in(commits.subspan(found.empty() ? 0 : found.back().index)))
    steps.push_back(*rise);
  return steps;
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

}  // namespace

void find_steps(Series& series, const History& history) {
  // Times compare only within one timing method, so a change of method is never a step.
  std::map<TimingMethod, std::vector<Point>> by_method;
  for (const Point& point : series.points) {
    if (!history.entries[point.entry].abandoned) by_method[point.method].push_back(point);
  }
  for (auto& [method, points] : by_method) {
    const std::vector<CommitTime> commits = pool_commits(std::move(points), history);
    std::ranges::move(steps_among(commits), std::back_inserter(series.steps));
    series.commit_times.insert(series.commit_times.end(), commits.begin(), commits.end());
    if (method == series.points.back().method)
      series.can_tell = commits.size() >= 2 * least_points_at_level;
  }
  std::ranges::sort(series.steps, {}, &Step::entry);
  std::ranges::sort(series.commit_times, {}, &CommitTime::first_entry);
  find_marks(series, history);
}

std::optional<Step> unconfirmed_step(const Series& series) {
  // Only the commits since the last step or change of method share a level.
  std::span<const CommitTime> level = series.commit_times;
  const auto start = std::find_if(level.rbegin(), level.rend(), [&](const CommitTime& commit) {
    return commit.method != level.back().method ||
           (!series.steps.empty() && commit.first_entry < series.steps.back().entry);
  });
  level = {start.base(), level.end()};
  for (std::size_t newest = least_points_at_level - 1; newest > 0; --newest) {
    if (level.size() < newest + least_points_at_level) continue;
    const std::span<const CommitTime> older = level.first(level.size() - newest);
    const std::vector<double> before = times_in(older);
    const Summary after = summarise(times_in(level.last(newest)));
    const double usual_s = summarise(before).median, noise = noise_of(before);
    if (std::log(after.best / usual_s) < clear_excess(noise)) continue;
    const std::size_t good = older.back().last_entry, bad = level[older.size()].first_entry;
    return Step{good, bad, good, bad, usual_s, after.median, noise, level.back().method};
  }
  return std::nullopt;
}

}  // namespace pixbench
