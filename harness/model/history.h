#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/gate.h"

namespace pixbench {

/// One stored run or gate. The other structs refer to it by its index in `History::entries`.
struct HistoryEntry {
  /// The name of the stored file.
  std::string id;
  /// This is empty if the file names no commit.
  std::string commit;
  bool dirty = false;
  /// The time of the commit, or the start of the run if that is unknown.
  std::int64_t time = 0;
  std::int64_t started = 0;
  /// This is empty unless the entry is a gate.
  std::string base_commit;
};

struct Point {
  std::size_t entry = 0;
  double best_s = 0;
  /// This is an index into `History::builds`.
  std::size_t build = 0;
  TimingMethod method = TimingMethod::repeated_input;
};

/// A step change in a series' time between two entries.
struct Step {
  /// These are the last entry at the old level and the first entry at the new level.
  std::size_t previous = 0;
  std::size_t entry = 0;
  /// Noise makes the position uncertain. The step lies after `surely_before`, and no later than
  /// `surely_after`.
  std::size_t surely_before = 0;
  std::size_t surely_after = 0;
  double before_s = 0;
  double after_s = 0;
  /// True if this is a slowdown that a later step reversed.
  bool undone = false;
  /// The gate command that would confirm or dismiss the step, or empty.
  std::string confirm;
  /// The command that would find its commit, or empty.
  std::string bisect;

  [[nodiscard]] double ratio() const { return after_s / before_s; }
};

/// One gate in a chain, in which each gate's base is the previous gate's candidate. It holds the
/// gate's own ratio, and the product of all ratios since the chain began.
struct Link {
  std::size_t entry = 0;
  /// The logarithm of the gate's own ratio, and half the width of its 95% interval.
  double change = 0;
  double margin = 0;
  /// The same two values for the product of the chain's ratios up to this gate.
  double total_change = 0;
  double total_margin = 0;
  /// The index of the link whose candidate was this link's base. It is unset at the start of a
  /// chain.
  std::optional<std::size_t> parent;
};

/// A slowdown that accumulates over consecutive gates of one chain.
struct Creep {
  /// These are indices into `Series::links`.
  std::size_t first = 0;
  std::size_t last = 0;
  int gates = 0;
  double change = 0;
  double margin = 0;
  /// True if later gates of the chain reversed the slowdown.
  bool undone = false;
  std::string confirm;
  std::string bisect;
};

/// A change of compiler, flags, library or timing method.
struct Mark {
  std::size_t entry = 0;
  std::string text;
  /// If this is true, the times before and after are not compared.
  bool changes_method = false;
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
  std::vector<Point> points;
  /// The entries in which the variant was wrong, crashed or timed out.
  std::vector<std::size_t> failures;
  std::vector<Step> steps;
  std::vector<Link> links;
  std::vector<Creep> creeps;
  std::vector<Mark> marks;
  /// How the newest gate that says so built its two sides, and the time of its commit.
  std::optional<BuildRecipe> build;
  std::int64_t build_time = 0;
};

struct History {
  /// Entries are sorted by commit time, and then by start time.
  std::vector<HistoryEntry> entries;
  std::vector<Build> builds;
  std::vector<Series> series;
  /// The repository's web address, from the newest entry that has one.
  std::string url;
  /// This holds an error message for each file that could not be read.
  std::vector<std::string> complaints;
};

}  // namespace pixbench
