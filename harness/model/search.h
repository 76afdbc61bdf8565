#pragma once

// The content of a `tune.json`, as tune.schema.json describes it.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include <pixbench/knob.h>

namespace pixbench {

enum class Fate {
  /// The candidate was the fastest so far when it was timed.
  best,
  timed,
  /// The candidate was clearly slower than the best. It has a rough time, or none if its first run
  /// was stopped.
  cut_off,
  /// The candidate compiled to the same code as an earlier one, and was not run.
  duplicate,
  wrong,
  crashed,
  compile_failed,
  compile_timeout
};

inline constexpr std::array<std::string_view, 8> fate_names{
    "best",  "timed",   "cut_off",        "duplicate",
    "wrong", "crashed", "compile_failed", "compile_timeout"};

struct Candidate {
  std::string origin;
  Fate fate = Fate::timed;
  std::string reason;
  /// Seconds into the search at which its fate was known.
  double at_s = 0;
  double compile_s = 0;
  /// The estimated time is the candidate's ratio to the best so far, measured in interleaved sample
  /// blocks, multiplied by the best's own estimate.
  std::optional<double> estimate_s;
  std::string code_hash;
  /// A search of knobs leaves this empty, and a search of schedules leaves `knobs` empty.
  nlohmann::json schedule = nlohmann::json::object();
  KnobValues knobs;

  /// Whether it passed its check.
  [[nodiscard]] bool is_valid() const { return estimate_s || fate == Fate::duplicate; }
};

/// The strategy of every search of knobs.
inline constexpr const char* knob_strategy = "coordinate";

struct Search {
  int format = 1;
  bool complete = false;
  std::string started;
  std::vector<std::string> command;
  std::uint64_t seed = 1;
  std::string cpu;
  std::string case_label;
  /// The variant whose knobs are searched, or whose generator holds the algorithm.
  std::string like;
  /// True if the speed-up is over `like` itself, with the generator's own schedule, and not over
  /// the starting candidate, which only restates that schedule as far as a file can.
  bool is_against_own = false;
  std::string strategy;
  double budget_s = 0;
  double search_s = 0;
  /// `start` and `winner` are indices into `candidates`. The winner and the times and speed-up
  /// below are set only once the search is complete.
  std::size_t start = 0;
  std::optional<std::size_t> winner;
  /// These times come from one interleaved run of the winner, the starting schedule and `variants`.
  std::optional<double> best_s, start_s;
  std::map<std::string, double> variants;
  /// The starting schedule's time over the winner's, as a gate measured it. It is 1 if the starting
  /// schedule is kept.
  std::optional<double> speedup;
  std::optional<std::array<double, 2>> speedup_interval;
  std::vector<Candidate> candidates;

  [[nodiscard]] bool is_of_knobs() const { return strategy == knob_strategy; }
};

/// Returns the indices of the candidates that have a time, the fastest first.
std::vector<std::size_t> ranking(const Search& search);

std::string search_text(const Search& search);
/// Throws `InputError`.
Search parse_search(const std::string& text);

}  // namespace pixbench
