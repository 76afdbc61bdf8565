#include "harness/engines/history/history_engine.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <numeric>
#include <tuple>
#include <variant>

#include <fmt/format.h>

#include "harness/base/hash.h"
#include "harness/base/knob_text.h"
#include "harness/base/text.h"
#include "harness/base/timestamp.h"
#include "harness/engines/history/findings.h"
#include "harness/model/environment.h"
#include "harness/model/matching.h"
#include "harness/model/metrics.h"
#include "harness/model/store.h"
#include "harness/stats/paired.h"

namespace pixbench {
namespace {

/// Returns half the width of the log ratio's 95% interval, which is narrower than the interval that
/// decided the verdict.
double margin_of(const Verdict& verdict) {
  if (verdict.standard_error >= 0 && verdict.pairs.size() > 1)
    return Estimate{0, *verdict.standard_error, trimmed_freedom(verdict.pairs.size())}.margin(
        0.025);
  return std::abs(std::log(verdict.interval->back() / verdict.interval->front())) / 2;
}

/// Keeps only what the series need from each record, so that each result costs little memory.
class Gatherer {
 public:
  void take(const std::string& id, const Record& record) {
    const Gate* gate = std::get_if<Gate>(&record);
    const Run& run = gate != nullptr ? gate->metadata : std::get<Run>(record);
    const Source& source = run.source;
    const std::int64_t started = parse_timestamp(run.started).value_or(0);
    const HistoryEntry& entry = entries_.emplace_back(
        HistoryEntry{id, source.commit.value_or(""), source.dirty,
                     parse_timestamp(source.commit_time.value_or("")).value_or(started), started,
                     gate != nullptr ? gate->base_source.commit.value_or("") : ""});
    if (source.url && entry.time >= url_time_)
      std::tie(url_, url_time_) = std::pair(*source.url, entry.time);
    if (gate == nullptr) {
      take_results(run);
    } else if (links_two_commits(*gate)) {
      take_ratios(*gate);
    }
  }

  History finish() {
    std::vector<std::size_t> order(entries_.size());
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](std::size_t index) {
      const HistoryEntry& entry = entries_[index];
      return std::tie(entry.time, entry.started, entry.commit, entry.id);
    };
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });
    History history{.builds = std::move(builds_), .series = merged_series(), .url = url_};
    std::vector<std::size_t> place(order.size());
    for (const std::size_t index : order) {
      place[index] = history.entries.size();
      history.entries.push_back(std::move(entries_[index]));
    }
    const auto put_in_order = [&](auto& items) {
      for (auto& item : items) item.entry = place[item.entry];
      std::sort(items.begin(), items.end(),
                [](const auto& a, const auto& b) { return a.entry < b.entry; });
    };
    for (Series& series : history.series) {
      put_in_order(series.points);
      put_in_order(series.links);
      for (std::size_t& failure : series.failures) failure = place[failure];
      std::sort(series.failures.begin(), series.failures.end());
    }
    return history;
  }

 private:
  Series& series_of(const Run& run, const Result& subject) {
    const Machine& machine = run.machine;
    const std::string branch = run.source.branch.value_or("");
    // A tuning file changes a time without any commit, so its results are a series of their own.
    KnobValues tuned = subject.knobs_given;
    std::erase_if(tuned,
                  [&](const auto& knob) { return subject.knobs_asked.contains(knob.first); });
    const std::string tuning = tuned.empty() ? "" : " tuned to " + knobs_text(tuned);
    const std::size_t number =
        matcher_.add(fmt::format("{}\n{}\n{}\n{}\n{}{}\n{}{}", machine.id, machine.cpu,
                                 machine.name.value_or(""), branch, subject.variant, tuning,
                                 pixels_key(subject), execution_key(subject)),
                     subject);
    if (number == series_.size()) {
      series_.push_back({.subject = subject,
                         .seed = run.seed,
                         .checked = !run.imported() && subject.checked(),
                         .machine = machine,
                         .branch = branch});
      series_.back().subject.case_label += tuning;
    }
    return series_[number];
  }

  void take_results(const Run& run) {
    std::map<std::string, std::size_t> build_of_worker;
    for (const auto& [name, build] : run.workers) {
      const auto [known, is_new] = build_numbers_.emplace(build_text(build), builds_.size());
      if (is_new) builds_.push_back(build);
      build_of_worker[name] = known->second;
    }
    const std::size_t entry = entries_.size() - 1;
    for (const Result& result : run.results) {
      if (result.outcome.ok()) {
        series_of(run, result)
            .points.push_back({entry, best_s(result), build_of_worker[result.worker],
                               result.measured.timing_method});
      } else if (result.outcome.failed()) {
        series_of(run, result).failures.push_back(entry);
      }
    }
  }

  static void keep_newer_build(Series& series, const std::optional<BuildRecipe>& build,
                               std::int64_t time) {
    if (build && (!series.build || time >= series.build_time))
      std::tie(series.build, series.build_time) = std::pair(build, time);
  }

  void take_ratios(const Gate& gate) {
    for (const Verdict& each : gate.verdicts) {
      if (!each.ratio || each.base_variant != each.subject.variant || !each.candidate_knobs.empty())
        continue;
      Series& series = series_of(gate.metadata, each.subject);
      series.links.push_back({entries_.size() - 1, std::log(*each.ratio), margin_of(each)});
      keep_newer_build(series, gate.build, entries_.back().time);
    }
  }

  std::vector<Series> merged_series() {
    const std::vector<std::string> classes = matcher_.classes();
    std::map<std::string, std::size_t> index_of;
    std::vector<Series> merged;
    for (std::size_t number = 0; number < series_.size(); ++number) {
      Series& part = series_[number];
      const auto [known, is_new] = index_of.emplace(classes[number], merged.size());
      if (is_new) {
        merged.emplace_back(std::move(part)).id = hash_text(classes[number]).substr(0, 12);
        continue;
      }
      Series& whole = merged[known->second];
      keep_newer_build(whole, part.build, part.build_time);
      whole.points.insert(whole.points.end(), part.points.begin(), part.points.end());
      whole.links.insert(whole.links.end(), part.links.begin(), part.links.end());
      whole.failures.insert(whole.failures.end(), part.failures.begin(), part.failures.end());
      // Keep the form of the case with the fewest parameters, since every commit can run it.
      if (part.subject.params.size() < whole.subject.params.size()) whole.subject = part.subject;
    }
    // A series that never passed has nothing to show over time.
    std::erase_if(
        merged, [](const Series& series) { return series.points.empty() && series.links.empty(); });
    return merged;
  }

  std::vector<HistoryEntry> entries_;
  /// The first build is a placeholder for any worker that a file does not describe.
  std::vector<Build> builds_{Build{}};
  std::map<std::string, std::size_t> build_numbers_;
  Matcher matcher_;
  std::vector<Series> series_;
  std::string url_;
  std::int64_t url_time_ = 0;
};

}  // namespace

History read_history(const std::filesystem::path& store) {
  Gatherer gatherer;
  std::vector<std::string> complaints = read_store(
      store, [&](const std::string& id, const Record& record) { gatherer.take(id, record); });
  History history = gatherer.finish();
  history.complaints = std::move(complaints);
  for (Series& series : history.series) add_findings(series, history);
  const auto rank = [](const Series& series) {
    return std::make_tuple(std::cref(series.subject.variant), std::cref(series.subject.case_label),
                           series.points.empty() ? 0 : series.points.front().entry,
                           std::cref(series.id));
  };
  std::sort(history.series.begin(), history.series.end(),
            [&](const Series& a, const Series& b) { return rank(a) < rank(b); });
  return history;
}

}  // namespace pixbench
