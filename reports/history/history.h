#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reports/results.h"

namespace pixbench {

/// One stored run or gate. Everything else names it by its place in `History::entries`.
struct HistoryEntry {
  /// Its file's name.
  std::string id;
  /// Empty if the file names none.
  std::string commit;
  bool dirty = false;
  /// The commit's, or else the start's.
  std::int64_t time = 0;
  std::int64_t started = 0;
  /// Only a gate has one.
  std::string base_commit;
};

struct Point {
  std::size_t entry = 0;
  double best_s = 0;
  /// Its place in `History::builds`.
  std::size_t build = 0;
};

/// A change between two entries.
struct Step {
  /// The last at the old level, and the first at the new.
  std::size_t previous = 0;
  std::size_t entry = 0;
  /// The noise leaves room for the step anywhere after the first of these, up to the second.
  std::size_t surely_before = 0;
  std::size_t surely_after = 0;
  double before_s = 0;
  double after_s = 0;
  /// Whether a later step took the time back.
  bool undone = false;
  /// The command that settles it, or empty.
  std::string confirm;

  [[nodiscard]] double ratio() const { return after_s / before_s; }
};

/// One gate's ratio, and the product of all since the start of its chain.
struct Link {
  std::size_t entry = 0;
  /// The logarithm of its own ratio, and half the width of its 95% interval.
  double change = 0;
  double margin = 0;
  /// The same for the chain.
  double total_change = 0;
  double total_margin = 0;
  /// The place of the link whose candidate was this one's base. A chain starts where there is none.
  std::optional<std::size_t> parent;
};

/// A slowdown that a stretch of one chain adds up to.
struct Creep {
  /// Places in `Series::links`.
  std::size_t first = 0;
  std::size_t last = 0;
  int gates = 0;
  double change = 0;
  double margin = 0;
  /// Whether later gates of the chain took it back.
  bool undone = false;
  std::string confirm;
};

/// A change of compiler, flags or library.
struct Mark {
  std::size_t entry = 0;
  std::string text;
};

/// One variant and case, on one kind of machine and one branch.
struct Series {
  /// Stays the same as the store grows.
  std::string id;
  /// Without times.
  Result subject;
  std::uint64_t seed = 1;
  bool checked = true;
  Machine machine;
  std::string branch;
  std::vector<Point> points;
  /// The entries in which it was wrong, crashed or timed out.
  std::vector<std::size_t> failures;
  std::vector<Step> steps;
  std::vector<Link> links;
  std::vector<Creep> creeps;
  std::vector<Mark> marks;
};

struct History {
  /// By commit time, and then by start time.
  std::vector<HistoryEntry> entries;
  std::vector<Build> builds;
  std::vector<Series> series;
  /// The repository's web address, from the newest entry that has one.
  std::string url;
  /// The files that could not be read.
  std::vector<std::string> complaints;
};

/// The shell command that gates a series' case at the commit `bad` against the commit `good`.
using Confirmer = std::function<std::string(const Series& series, const std::string& good,
                                            const std::string& bad)>;

/// Throws `InputError` if there is no such folder.
History read_history(const std::filesystem::path& store, const Confirmer& confirmer);

}  // namespace pixbench
