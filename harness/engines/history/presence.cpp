#include "harness/engines/history/presence.h"

#include <algorithm>
#include <set>
#include <tuple>

namespace pixbench {
namespace {

/// Returns the entries in which a series ran, in order.
std::vector<std::size_t> entries_of(const Series& series) {
  std::vector<std::size_t> entries;
  entries.reserve(series.points.size());
  for (const Point& point : series.points) entries.push_back(point.entry);
  if (series.failures.empty() && series.passes.empty()) return entries;
  for (const Lapse& failure : series.failures) entries.push_back(failure.entry);
  entries.insert(entries.end(), series.passes.begin(), series.passes.end());
  std::ranges::sort(entries);
  return entries;
}

/// Drops the flags that change from night to night without changing what is measured.
std::vector<std::string> selection_in(const std::vector<std::string>& command) {
  static const std::set<std::string> flags{"--out",    "--store",  "--commit", "--commit-time",
                                           "--parent", "--branch", "--machine"};
  std::vector<std::string> kept;
  for (std::size_t i = 0; i < command.size(); ++i) {
    if (flags.contains(command[i])) {
      ++i;
    } else if (command[i] != "--resume" &&
               !flags.contains(command[i].substr(0, command[i].find('=')))) {
      kept.push_back(command[i]);
    }
  }
  return kept;
}

class PresenceFinder {
 public:
  explicit PresenceFinder(History& history) : history_(history), ran_in_(history.entries.size()) {
    for (std::size_t index = 0; index < history.entries.size(); ++index) {
      const HistoryEntry& entry = history.entries[index];
      if (!entry.complete) continue;
      for (auto* commits : {&commits_of_place_[{entry.place, entry.is_gate}],
                            &commits_of_branch_[{entry.branch, entry.is_gate}]}) {
        if (commits->empty() || commits->back() != entry.position)
          commits->push_back(entry.position);
      }
      if (!entry.is_gate) runs_of_job_[job_of(index)].push_back(index);
    }
    for (std::size_t index = 0; index < history.series.size(); ++index) {
      const Series& series = history.series[index];
      for (const std::size_t entry : entries_of(series))
        ran_in_[entry].push_back(static_cast<std::uint32_t>(index));
      auto& newest = newest_of_name_[name_of(series)];
      newest = std::max(newest, {entries_of(series).front(), index});
    }
  }

  void judge(std::size_t index, std::vector<SeriesFinding>& findings) {
    Series& series = history_.series[index];
    const std::vector<std::size_t> entries = entries_of(series);
    const std::size_t last = entries.back();
    std::string reason = series.skip ? series.skip->reason : "";
    const auto [successor_start, successor] = newest_of_name_[name_of(series)];
    if (successor != index && history_.position_of(successor_start) > history_.position_of(last)) {
      series.retired = true;
      reason = "replaced: its revision, input or clock changed, which starts another series";
    } else if (!series.skip && was_dropped(entries)) {
      series.retired = true;
      reason = "removed: later runs of the same command do not have it";
    } else if (!series.skip && is_overdue(series, entries)) {
      reason = "missing: newer commits were measured without it";
    }
    series.unmeasured = !reason.empty();
    const bool failed_last = fails_last(series, entries);
    series.fails_now = failed_last && !series.retired;
    if (series.fails_now) {
      findings.push_back(failure_of(index, entries));
    } else if (series.unmeasured) {
      if (failed_last) reason += ". It had failed in its last run";
      findings.push_back({.kind = FindingKind::unmeasured,
                          .series = index,
                          .entry = last,
                          .until = last,
                          .lapse = {last, reason}});
    }
  }

 private:
  using Job = std::pair<std::size_t, std::vector<std::string>>;
  using Name = std::tuple<std::size_t, std::string, std::string, std::string, std::uint64_t>;

  static Name name_of(const Series& series) {
    return {series.place, series.subject.variant, series.subject.case_label, series.subject.cache,
            series.seed};
  }

  [[nodiscard]] Job job_of(std::size_t entry) const {
    return {history_.entries[entry].place, selection_in(history_.entries[entry].command)};
  }

  /// A pass with uncommitted changes does not mend the commit that failed without them.
  [[nodiscard]] bool fails_last(const Series& series,
                                const std::vector<std::size_t>& entries) const {
    if (series.failures.empty()) return false;
    const std::size_t failure = series.failures.back().entry;
    return std::all_of(std::ranges::upper_bound(entries, failure), entries.end(),
                       [&](std::size_t later) {
                         return history_.entries[later].dirty && !history_.entries[failure].dirty &&
                                history_.position_of(later) == history_.position_of(failure);
                       });
  }

  [[nodiscard]] SeriesFinding failure_of(std::size_t index,
                                         const std::vector<std::size_t>& entries) const {
    const Series& series = history_.series[index];
    auto first = std::prev(series.failures.end());
    std::optional<std::size_t> passed;
    for (auto before = std::ranges::lower_bound(entries, first->entry);
         before != entries.begin() && !passed;) {
      --before;
      if (first != series.failures.begin() && std::prev(first)->entry == *before) {
        --first;
      } else if (*before != first->entry) {
        passed = *before;
      }
    }
    return {.kind = FindingKind::failure,
            .series = index,
            .entry = first->entry,
            .after = passed ? history_.entries[*passed].commit_or_id() : "",
            .until = series.failures.back().entry,
            .lapse = series.failures.back()};
  }

  /// Returns true if the command that last ran a series has since run its companions without it. A
  /// run of another selection proves nothing.
  bool was_dropped(const std::vector<std::size_t>& entries) {
    const auto run = std::find_if(entries.rbegin(), entries.rend(), [&](std::size_t entry) {
      return !history_.entries[entry].is_gate;
    });
    if (run == entries.rend()) return false;
    const auto [known, is_new] = newest_repeat_.try_emplace(*run, *run);
    if (is_new) {
      const std::vector<std::size_t>& runs = runs_of_job_[job_of(*run)];
      const auto repeat = std::find_if(runs.rbegin(), runs.rend(), [&](std::size_t later) {
        return later <= *run || std::ranges::any_of(ran_in_[*run], [&](std::uint32_t companion) {
                 return std::ranges::binary_search(ran_in_[later], companion);
               });
      });
      if (repeat != runs.rend()) known->second = *repeat;
    }
    return history_.position_of(known->second) > history_.position_of(entries.back());
  }

  /// Returns true if it has missed more commits than it ever did before, so that a weekly job is
  /// not overdue among nightly ones. Other machines' commits count for less, since a hosted runner
  /// is often of another kind.
  bool is_overdue(const Series& series, const std::vector<std::size_t>& entries) {
    const bool by_gates = history_.entries[entries.back()].is_gate;
    const auto misses_more = [&](const std::vector<std::size_t>& commits, std::ptrdiff_t factor,
                                 std::ptrdiff_t allowed) {
      const auto after = [&](std::size_t entry) {
        return std::ranges::upper_bound(commits, history_.position_of(entry));
      };
      const std::ptrdiff_t missed = commits.end() - after(entries.back());
      for (std::size_t i = 1; i < entries.size() && missed > allowed; ++i)
        allowed = std::max(allowed, factor * (after(entries[i]) - after(entries[i - 1]) - 1));
      return missed > allowed;
    };
    return misses_more(commits_of_place_[{series.place, by_gates}], 1, 0) ||
           misses_more(commits_of_branch_[{series.branch, by_gates}], 2, 4);
  }

  History& history_;
  /// The positions of the commits that have complete runs, or complete gates.
  std::map<std::pair<std::size_t, bool>, std::vector<std::size_t>> commits_of_place_;
  std::map<std::pair<std::string, bool>, std::vector<std::size_t>> commits_of_branch_;
  std::map<Job, std::vector<std::size_t>> runs_of_job_;
  /// The series of each entry, in order.
  std::vector<std::vector<std::uint32_t>> ran_in_;
  /// The first entry and the index of the series of that name that began last.
  std::map<Name, std::pair<std::size_t, std::size_t>> newest_of_name_;
  std::map<std::size_t, std::size_t> newest_repeat_;
};

}  // namespace

std::vector<SeriesFinding> find_failures_and_absences(History& history) {
  PresenceFinder finder(history);
  std::vector<SeriesFinding> findings;
  for (std::size_t index = 0; index < history.series.size(); ++index) finder.judge(index, findings);
  return findings;
}

}  // namespace pixbench
