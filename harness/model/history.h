#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/gate.h"

namespace pixbench {

/// One stored run or gate. The other structs refer to it by its index in `History::entries`.
struct HistoryEntry {
  /// The identity of its measurement.
  std::string id;
  /// This is empty if the file names no commit.
  std::string commit;
  bool dirty = false;
  /// The time of the commit, or the start of its first run if that is unknown.
  std::int64_t time = 0;
  std::int64_t started = 0;
  /// This is empty unless the entry is a gate.
  std::string base_commit;
  /// The places of the two commits in the order of all commits.
  std::size_t position = 0;
  std::size_t base_position = 0;
  /// True if its branch no longer leads through this commit, as after a rebase.
  bool abandoned = false;
  bool is_gate = false;
  bool complete = true;
  bool busy = false;
  std::string branch;
  /// This is the same for the entries of one kind of machine and one branch.
  std::size_t place = 0;
  std::vector<std::string> command;
  /// How a gate of two revisions built them.
  std::optional<BuildRecipe> build;

  /// Returns its key in `History::positions`.
  [[nodiscard]] const std::string& commit_or_id() const { return commit.empty() ? id : commit; }
};

struct Point {
  std::size_t entry = 0;
  double best_s = 0;
  /// This is 0 if it is not known.
  double floor_s = 0;
  /// This is an index into `History::builds`.
  std::uint32_t build = 0;
  TimingMethod method = TimingMethod::repeated_input;
};

/// What all the runs of one commit say together.
struct CommitTime {
  std::size_t first_entry = 0;
  std::size_t last_entry = 0;
  double best_s = 0;
  double floor_s = 0;
  TimingMethod method = TimingMethod::repeated_input;
  /// True if every one of them was on a busy machine.
  bool busy = false;
};

/// The commands that settle a change. Each is empty if the case cannot be gated there.
struct SettlingCommands {
  /// The gate that would confirm or dismiss it.
  std::string confirm;
  /// The search for its commit.
  std::string bisect;
};

/// A step change in a series' time between two commits.
struct Step {
  enum class Cause {
    commit,
    /// Every series moved, with the references and the floor.
    machine,
    /// The machine was busy on the slower side only.
    load
  };

  /// These are the last entry at the old level and the first entry at the new level.
  std::size_t previous = 0;
  std::size_t entry = 0;
  /// Noise makes the position uncertain. The step lies after `surely_before`, and no later than
  /// `surely_after`.
  std::size_t surely_before = 0;
  std::size_t surely_after = 0;
  double before_s = 0;
  double after_s = 0;
  /// The standard deviation of the logarithms of the commits' times.
  double noise = 0;
  TimingMethod method = TimingMethod::repeated_input;
  Cause cause = Cause::commit;
  SettlingCommands commands;

  [[nodiscard]] double ratio() const { return after_s / before_s; }
};

/// One gate in a chain, in which each gate's base is the previous gate's candidate. It holds the
/// gate's own ratio, and the product of all ratios since the chain began.
struct Link {
  std::size_t entry = 0;
  /// The logarithm of the gate's own ratio, and half the width of its 95% interval.
  double change = 0;
  double margin = 0;
  /// True if `--accept` or a trailer let a slowdown pass.
  bool accepted = false;
  /// True if the ratio comes with its samples, so that an equal ratio is a copy of it.
  bool has_pairs = false;
  /// The same two values for the product of the chain's ratios up to this gate.
  double total_change = 0;
  double total_margin = 0;
  /// The index of the link whose candidate was this link's base. It is unset at the start of a
  /// chain, and if `--since` cut that link off.
  std::optional<std::size_t> parent;
  bool starts_chain = true;
};

/// The product of the ratios of consecutive gates of one chain. A slowdown is called a creep.
struct PairedChange {
  /// These are the entries of the first and the last gate.
  std::size_t first = 0;
  std::size_t last = 0;
  int gates = 0;
  double change = 0;
  double margin = 0;
  /// The part of `change` that its gates accepted.
  double accepted_change = 0;
  /// True if later gates of the chain reversed the slowdown, or the branch has left the chain.
  bool undone = false;
  SettlingCommands commands;
};

/// A change of compiler, flags, library or timing method.
struct Mark {
  std::size_t entry = 0;
  std::string text;
  /// If this is true, the times before and after are not compared.
  bool changes_method = false;
};

/// An entry in which a variant gave no time. The reason starts with the status and a colon.
struct Lapse {
  std::size_t entry = 0;
  std::string reason;
  std::string replay;

  [[nodiscard]] std::string status() const { return reason.substr(0, reason.find_first_of(" :")); }
};

/// One variant and case, on one kind of machine and one branch.
struct Series {
  /// This identifier stays the same as the store grows.
  std::string id;
  /// This names the variant and the case, and holds no times.
  Result subject;
  std::uint64_t seed = 1;
  bool checked = true;
  Machine machine;
  std::string branch;
  std::size_t place = 0;
  std::vector<Point> points;
  /// The points, with those of a commit taken together, and without abandoned commits.
  std::vector<CommitTime> commit_times;
  /// The entries in which the variant was wrong, crashed or timed out.
  std::vector<Lapse> failures;
  /// The entries of the gates that found its output right.
  std::vector<std::size_t> passes;
  /// The first entry that skipped it since it last ran.
  std::optional<Lapse> skip;
  std::vector<Step> steps;
  std::vector<Link> links;
  std::vector<PairedChange> creeps;
  std::vector<Mark> marks;
  /// True if it has failed since it last passed, and is not retired.
  bool fails_now = false;
  /// True if it is missing from newer entries that it would have been in.
  bool unmeasured = false;
  /// True if there is proof that it was removed or replaced. Its findings then no longer stand.
  bool retired = false;
  /// True if it has enough commits for a step to show, or has gates.
  bool can_tell = false;

  [[nodiscard]] bool was_timed() const { return !points.empty() || !links.empty(); }

  [[nodiscard]] bool build_changed_at(const Step& step) const {
    return std::any_of(marks.begin(), marks.end(), [&](const Mark& mark) {
      return mark.entry > step.surely_before && mark.entry <= step.surely_after;
    });
  }
};

/// The kinds are in the order in which they are shown.
enum class FindingKind { failure, unmeasured, regression, machine, unconfirmed, improvement };
inline constexpr std::array<std::string_view, 6> finding_kind_names{
    "failure", "unmeasured", "regression", "machine", "unconfirmed", "improvement"};

enum class FindingState {
  standing,
  acknowledged,
  recovered,
  /// Gates of the same commits saw no slowdown.
  dismissed,
  /// Its series is no longer measured.
  retired
};
inline constexpr std::array<std::string_view, 5> finding_state_names{
    "standing", "acknowledged", "recovered", "dismissed", "retired"};

/// One thing that happened to one series.
struct SeriesFinding {
  FindingKind kind = FindingKind::regression;
  FindingState state = FindingState::standing;
  std::size_t series = 0;
  /// This is the first entry that shows it. For an unmeasured series, it is the last one that ran.
  std::size_t entry = 0;
  /// It lies after this commit, and no later than the entry `until`.
  std::string after;
  std::size_t until = 0;
  double ratio = 1;
  /// The evidence of stored times, and that of gates.
  std::optional<Step> step;
  std::optional<PairedChange> paired;
  /// The newest failure, or why the series is unmeasured.
  Lapse lapse;
  SettlingCommands commands;
  std::string acknowledgement;
};

/// The findings of one kind and state at one commit of a branch. The largest comes first.
struct FindingGroup {
  std::string id;
  std::vector<SeriesFinding> findings;

  [[nodiscard]] FindingKind kind() const { return findings.front().kind; }
  [[nodiscard]] FindingState state() const { return findings.front().state; }
  [[nodiscard]] bool raises_alarm() const {
    return state() == FindingState::standing &&
           (kind() == FindingKind::failure || kind() == FindingKind::regression);
  }
};

struct History {
  /// Entries are in the order of their commits, and then of their starts.
  std::vector<HistoryEntry> entries;
  /// The place of each commit in that order, also of those that are known only as parents.
  std::map<std::string, std::size_t> positions;
  std::vector<Build> builds;
  std::vector<Series> series;
  /// Groups that stand come first, by kind, and within a kind the newest first.
  std::vector<FindingGroup> groups;
  /// The repository's web address, from the newest entry that has one.
  std::string url;
  /// This holds an error message for each file that could not be read.
  std::vector<std::string> complaints;
  /// A sentence for each pair of files that have one measurement under different commits.
  std::vector<std::string> conflicts;

  [[nodiscard]] std::size_t position_of(std::size_t entry) const { return entries[entry].position; }
};

}  // namespace pixbench
