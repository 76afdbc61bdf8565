#include "harness/engines/history/changes.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "harness/engines/history/chains.h"
#include "harness/engines/history/steps.h"
#include "harness/stats/change_points.h"
#include "harness/stats/summary.h"

namespace pixbench {
namespace {

class ChangeFinder {
 public:
  ChangeFinder(std::size_t index, const StepCommands& commands, History& history)
      : index_(index), series_(history.series[index]), commands_(commands), history_(history) {}

  std::vector<SeriesFinding> find() {
    std::vector<SeriesFinding> findings;
    findings.reserve(series_.creeps.size());
    for (PairedChange& creep : series_.creeps) findings.push_back(finding_of(creep));
    const std::size_t creeps = findings.size();
    for (Step& step : series_.steps) {
      SeriesFinding found = finding_of(step);
      const std::optional<std::size_t> reversal = reversal_of(step);
      if (reversal) found.state = FindingState::recovered;
      if (!join_creep(found, reversal, {findings.data(), creeps}))
        findings.push_back(weighed(found));
    }
    if (std::optional<Step> step = unconfirmed_step(series_); step && !series_.unmeasured) {
      SeriesFinding found = finding_of(*step);
      found.kind = FindingKind::unconfirmed;
      if (!join_creep(found, std::nullopt, {findings.data(), creeps}))
        findings.push_back(std::move(found));
    }
    for (SeriesFinding& each : findings) settle(each);
    return findings;
  }

 private:
  [[nodiscard]] std::size_t start_of(const SeriesFinding& finding) const {
    return history_.positions.at(finding.after);
  }

  SeriesFinding finding_of(PairedChange& creep) const {
    const std::string& good = history_.entries[creep.first].base_commit;
    creep.undone |= is_gone_from_times(creep);
    creep.commands =
        commands_.between(good, creep.last, series_, std::exp(creep.change), creep.gates > 1);
    return {.state = creep.undone ? FindingState::recovered : FindingState::standing,
            .series = index_,
            .entry = creep.last,
            .after = good,
            .until = creep.last,
            .ratio = std::exp(creep.change),
            .paired = creep,
            .commands = creep.commands};
  }

  SeriesFinding finding_of(Step& step) const {
    // Gate the whole range in which the step may lie, since a gate that missed the commit by one
    // would dismiss a real step.
    const HistoryEntry& good = history_.entries[step.surely_before];
    step.commands = commands_.between(good.commit, step.surely_after, series_, step.ratio(), false);
    const FindingKind kind = step.ratio() > 1 ? FindingKind::regression : FindingKind::improvement;
    return {.kind = step.cause == Step::Cause::commit ? kind : FindingKind::machine,
            .series = index_,
            .entry = step.entry,
            .after = good.commit_or_id(),
            .until = step.surely_after,
            .ratio = step.ratio(),
            .step = step,
            .commands = step.commands};
  }

  /// Returns the entry at which a slowdown ended. A faster machine does not mend a commit's
  /// slowdown, so only steps of the same cause count.
  [[nodiscard]] std::optional<std::size_t> reversal_of(const Step& step) const {
    if (step.ratio() < 1) return std::nullopt;
    double left = 0;
    const double allowed =
        std::max(least_slowdown(), std::min(step.noise, std::log(step.ratio()) / 4));
    for (const Step* later = &step; later != series_.steps.data() + series_.steps.size(); ++later) {
      if (later->method != step.method || later->cause != step.cause) continue;
      left += std::log(later->ratio());
      if (later != &step && left < allowed) return later->entry;
    }
    return std::nullopt;
  }

  /// Returns true if stored times, which are steady enough to show it, are back where they were
  /// before a creep. Its mend may never have been gated.
  [[nodiscard]] bool is_gone_from_times(const PairedChange& creep) const {
    constexpr std::size_t commits = 5;
    std::vector<double> before, after;
    for (const CommitTime& each : series_.commit_times) {
      if (each.method != series_.commit_times.back().method) continue;
      const std::size_t position = history_.position_of(each.first_entry);
      if (position <= history_.entries[creep.first].base_position) before.push_back(each.best_s);
      if (position > history_.position_of(creep.last)) after.push_back(each.best_s);
    }
    if (std::min(before.size(), after.size()) < commits) return false;
    const double ratio = summarise(std::span(after).last(commits)).median /
                         summarise(std::span(before).last(commits)).median;
    return std::log(ratio) < creep.change / 4 &&
           creep.change > 3 * std::min(noise_of(before), noise_of(after));
  }

  /// Adds a slowdown in stored times to the largest creep among the same commits, if there is one.
  bool join_creep(const SeriesFinding& stored, std::optional<std::size_t> reversal,
                  std::span<SeriesFinding> creeps) const {
    SeriesFinding* best = nullptr;
    for (SeriesFinding& each : creeps) {
      const PairedChange& creep = *each.paired;
      // A gate that spans a step and its reversal measured something else.
      if (reversal && history_.position_of(*reversal) <= history_.position_of(creep.last)) continue;
      if (stored.ratio > 1 &&
          history_.entries[creep.first].base_position < history_.position_of(stored.until) &&
          start_of(stored) < history_.position_of(creep.last) &&
          (best == nullptr || creep.change > best->paired->change))
        best = &each;
    }
    if (best == nullptr) return false;
    if (best->step) {
      // A long creep shows as several steps.
      if (!best->paired->undone) best->state = stored.state;
      best->step->after_s = stored.step->after_s;
      best->step->surely_after = stored.step->surely_after;
      return true;
    }
    // A small creep does not explain a large step, which must not be settled along with it.
    if (best->paired->change + best->paired->margin < std::log(stored.ratio) / 2) return false;
    best->step = stored.step;
    if (stored.state == FindingState::recovered) best->state = stored.state;
    if (best->paired->gates == 1 && start_of(stored) >= start_of(*best) &&
        stored.kind == FindingKind::regression &&
        history_.position_of(stored.until) <= history_.position_of(best->until)) {
      // The runs lie closer together than the gate's two commits.
      std::tie(best->entry, best->after, best->until, best->commands) =
          std::tie(stored.entry, stored.after, stored.until, stored.commands);
    }
    return true;
  }

  /// Adds what gates say of a step that is no creep.
  [[nodiscard]] SeriesFinding weighed(SeriesFinding found) const {
    const Step& step = *found.step;
    found.paired = paired_change_over(step, series_, history_);
    // A gate builds both sides with one compiler, so it cannot see what a new compiler costs.
    if (found.kind == FindingKind::regression && found.state == FindingState::standing &&
        found.paired && !series_.build_changed_at(step) &&
        found.paired->change + found.paired->margin <
            std::min(least_slowdown(), std::log(found.ratio) / 2))
      found.state = FindingState::dismissed;
    return found;
  }

  void settle(SeriesFinding& found) const {
    if (found.state != FindingState::standing || found.kind != FindingKind::regression) return;
    if (series_.retired) {
      found.state = FindingState::retired;
    } else if (found.paired && found.paired->accepted_change > std::log(found.ratio) / 2 &&
               found.paired->change - found.paired->accepted_change < least_slowdown()) {
      found.state = FindingState::acknowledged;
      found.acknowledgement = "Its gate accepted the slowdown.";
    }
  }

  std::size_t index_;
  Series& series_;
  const StepCommands& commands_;
  const History& history_;
};

}  // namespace

std::vector<SeriesFinding> find_changes(std::size_t series, const StepCommands& commands,
                                        History& history) {
  return ChangeFinder(series, commands, history).find();
}

}  // namespace pixbench
